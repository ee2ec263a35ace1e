add_subdirectory(first)
add_subdirectory(second)
