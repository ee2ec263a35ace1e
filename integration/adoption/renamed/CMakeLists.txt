# A project whose GoogleTest has a name of its own, and comes after the tests. There is no other.
cmake_minimum_required(VERSION 3.16)
project(Renamed CXX)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_DISABLE_FIND_PACKAGE_GTest ON)
set(FETCHCONTENT_FULLY_DISCONNECTED ON)
include(GoogleTest)
enable_testing()

# Stands for an ExternalProject that gets GoogleTest.
add_custom_target(gtest COMMAND "${CMAKE_COMMAND}" -E echo "getting GoogleTest")

add_executable(renamed cases.cpp)
target_link_libraries(renamed PRIVATE our_framework)
gtest_discover_tests(renamed)

add_subdirectory(third_party)
