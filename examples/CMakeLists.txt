# Pantry, a small key-value store with a command-line tool and a server, tested with Assay.
cmake_minimum_required(VERSION 3.22)
project(Pantry LANGUAGES CXX)

add_library(pantry_store src/protocol.cpp src/store.cpp src/words.cpp)
target_include_directories(pantry_store PUBLIC include)
target_compile_features(pantry_store PUBLIC cxx_std_20)

add_executable(pantry src/tool_main.cpp)
target_link_libraries(pantry PRIVATE pantry_store)

add_executable(pantry-server src/server_main.cpp)
target_link_libraries(pantry-server PRIVATE pantry_store)

# An installed Assay if there is one, else the source tree that this folder is in.
find_package(Assay QUIET)
if(NOT Assay_FOUND)
  add_subdirectory(.. assay)
endif()
enable_testing()

assay_add_unit_tests(pantry_tests SOURCES tests/pantry_test.cpp LIBRARIES pantry_store)

assay_add_integration_tests(
  program_tests
  SOURCES tests/program_test.cpp
  EXECUTABLES pantry pantry-server
  DATA fixtures
  TRANSCRIPTS tests/transcripts/basics.t tests/transcripts/mistakes.t)

assay_add_program_test(pantry_starts COMMAND pantry --help)

add_subdirectory(properties)
add_subdirectory(faults)
