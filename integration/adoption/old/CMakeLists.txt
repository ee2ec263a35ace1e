# A project from before Assay, with the habits that make adopting a tool hard.
cmake_minimum_required(VERSION 3.10)
project(Old CXX)

set(CMAKE_CXX_STANDARD 11)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
string(APPEND CMAKE_CXX_FLAGS " -fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Wshadow -Werror")

find_package(Threads REQUIRED)
find_package(GTest REQUIRED)
include(GoogleTest)
enable_testing()

add_executable(plain plain.cpp)
target_link_libraries(plain GTest::gtest_main)
# Later releases of GoogleTest raise the standard themselves.
if(GTest_VERSION VERSION_LESS 1.13)
  target_compile_definitions(plain PRIVATE EXPECTED_STANDARD=201103L)
endif()
gtest_discover_tests(plain)

add_executable(threaded threaded.cpp)
target_link_libraries(threaded PRIVATE GTest::gtest Threads::Threads)
gtest_discover_tests(threaded)

add_subdirectory(linking)
add_subdirectory(plugin)
add_subdirectory(subproject)

add_custom_target(check COMMAND ${CMAKE_COMMAND} -E echo "the old check target")
