# libFuzzer comes with Clang. README.md says how to build and run these.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

foreach(name IN ITEMS source_scanner outcome_reader)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  _assay_own_target(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE assay_snapshot)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
