find_package(GTest REQUIRED)

add_library(answer answer.cpp)
add_executable(tool tool.cpp)
add_library(cases OBJECT cases.cpp)
target_link_libraries(cases PUBLIC answer GTest::gtest)

add_executable(plain)
target_link_libraries(plain cases GTest::gtest_main)
assay_discover_tests(plain)
assay_add_program_test(Tool.Runs COMMAND tool)
add_subdirectory(deep)
include(more.cmake)
