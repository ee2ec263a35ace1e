# Assay's adapter is made in the folder of the first test, and the later ones link it.
add_library(options INTERFACE)
target_compile_definitions(options INTERFACE FOR_THE_FIRST_FOLDER)
target_compile_options(options INTERFACE -fno-exceptions -fsanitize=undefined)
link_libraries(options -fsanitize=undefined)
string(APPEND CMAKE_CXX_FLAGS " --coverage")

add_executable(first first.cpp)
target_link_libraries(first GTest::gtest_main)
gtest_discover_tests(first)
