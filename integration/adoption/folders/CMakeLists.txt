cmake_minimum_required(VERSION 3.10)
project(Folders CXX)

find_package(GTest REQUIRED)
include(GoogleTest)
enable_testing()

add_subdirectory(first)

add_executable(second second.cpp)
target_link_libraries(second GTest::gtest_main)
gtest_discover_tests(second)
