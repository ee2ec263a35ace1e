# A project that builds Assay from source, with flags and libraries that must not reach Assay, and
# that Assay must not disturb. Each test writes its own bring_assay.cmake.
cmake_minimum_required(VERSION 3.22)
project(Host CXX)
enable_testing()

set(CMAKE_CXX_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LINK_LIBRARIES_ONLY_TARGETS ON)
string(APPEND CMAKE_CXX_FLAGS " -fno-exceptions -fno-rtti -Wall -Wfloat-equal -Werror -D JSON_NOEXCEPTION")
add_compile_options(-ffast-math -std=c++17 -fno-char8_t)
add_compile_definitions(PUGIXML_WCHAR_MODE)

include(FetchContent)
FetchContent_Declare(fmt SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/own_fmt")
FetchContent_MakeAvailable(fmt)
include_directories(own_fmt/include forced)
add_compile_options("SHELL:-include settings.hpp")
add_library(options INTERFACE)
target_compile_definitions(options INTERFACE HOST_ABI)
target_link_libraries(options INTERFACE fmt::fmt)
link_libraries(options)

# The project's own targets would need a __wrap_getpid.
add_link_options(-Wl,--wrap=getpid)
include(bring_assay.cmake)
set_property(DIRECTORY PROPERTY LINK_OPTIONS)

FetchContent_Declare(nlohmann_json SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/own_json")
FetchContent_MakeAvailable(nlohmann_json)

find_package(GTest REQUIRED)
add_executable(own own.cpp)
target_link_libraries(own PRIVATE fmt::fmt nlohmann_json::nlohmann_json GTest::gtest_main)
assay_discover_tests(own)
install(TARGETS own)

add_subdirectory(subproject)
