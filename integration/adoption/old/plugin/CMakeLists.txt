# The tests are in a shared library, and GoogleTest is in the executable that loads it.
add_library(plugin_cases SHARED cases.cpp)
target_include_directories(plugin_cases SYSTEM
                           PRIVATE $<TARGET_PROPERTY:GTest::gtest,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_features(plugin_cases PRIVATE cxx_std_17)

add_executable(plugin empty.cpp)
target_link_libraries(plugin PRIVATE -Wl,--no-as-needed plugin_cases GTest::gtest_main)
gtest_discover_tests(plugin)
