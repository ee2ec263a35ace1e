# The same two tests, linked in the ways that could keep Assay out of an executable.
add_library(linking_cases OBJECT cases.cpp)
target_link_libraries(linking_cases PUBLIC GTest::gtest)

function(add_tests name)
  add_executable(${name} $<TARGET_OBJECTS:linking_cases>)
  gtest_discover_tests(${name} TEST_PREFIX ${name}/)
  target_link_libraries(${name} ${ARGN})
endfunction()

add_library(main_in_archive STATIC main.cpp)
target_link_libraries(main_in_archive GTest::gtest)
add_tests(archive main_in_archive)

add_tests(optimised GTest::gtest)
target_sources(optimised PRIVATE main.cpp)
set_target_properties(optimised PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON CXX_VISIBILITY_PRESET hidden)

add_tests(overwritten)
set_target_properties(overwritten PROPERTIES LINK_LIBRARIES GTest::gtest_main
                                             LINK_OPTIONS "-fuse-ld=gold;-Wl,--gc-sections;-s")

add_tests(moved GTest::gtest_main)
set_target_properties(moved PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/other place"
                                       OUTPUT_NAME renamed EXCLUDE_FROM_ALL ON)
install(TARGETS moved EXPORT tests DESTINATION bin)
install(EXPORT tests DESTINATION lib)

add_library(main_in_library SHARED main.cpp in_library.cpp)
target_include_directories(main_in_library SYSTEM
                           PRIVATE $<TARGET_PROPERTY:GTest::gtest,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_features(main_in_library PRIVATE cxx_std_17)
# In Assay's own sanitized build, its libraries check the type of what they share with this one.
target_compile_options(main_in_library PRIVATE -frtti)
foreach(linker IN ITEMS bfd gold lld mold)
  add_tests(${linker} -fuse-ld=${linker} -Wl,--as-needed,--fatal-warnings main_in_library
            -Wl,--no-as-needed GTest::gmock)
endforeach()

add_executable(combined cases.cpp main.cpp)
target_link_libraries(combined GTest::gtest)
target_precompile_headers(combined PRIVATE <gtest/gtest.h>)
set_target_properties(combined PROPERTIES UNITY_BUILD ON)
gtest_discover_tests(combined TEST_PREFIX combined/)

set(CMAKE_CROSSCOMPILING_EMULATOR sh -c [[echo under the emulator && exec "$0" "$@"]])
add_tests(emulated GTest::gtest_main)
unset(CMAKE_CROSSCOMPILING_EMULATOR)

get_target_property(gtest_type GTest::gtest TYPE)
if(gtest_type STREQUAL "STATIC_LIBRARY" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_tests(static GTest::gtest_main -static)
endif()
