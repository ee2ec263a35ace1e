cmake_minimum_required(VERSION 3.10)
project(Subproject CXX)

find_package(GTest REQUIRED)
include(GoogleTest)
enable_testing()

add_executable(subproject_tests cases.cpp)
target_link_libraries(subproject_tests PRIVATE GTest::gtest_main)
gtest_discover_tests(subproject_tests)
