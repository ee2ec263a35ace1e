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

get_target_property(gtest_type GTest::gtest TYPE)
if(gtest_type STREQUAL "STATIC_LIBRARY" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_tests(static GTest::gtest_main -static)
endif()
