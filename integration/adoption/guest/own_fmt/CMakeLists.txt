add_library(fmt STATIC fmt.cpp)
add_library(fmt::fmt ALIAS fmt)
target_include_directories(fmt PUBLIC include)
