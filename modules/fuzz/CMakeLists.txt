# What `assay fuzz` and a test's process tell each other.
_assay_module(fuzz_turns FOLDER turns USES outcome system)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang)$")
  return()
endif()

# These two reach an executable only in the build that `assay fuzz` makes.
_assay_module(fuzz_hooks FOLDER hooks)
_assay_module(fuzz USES property fuzz_turns fuzz_hooks)
_assay_optimise_as_guest(assay_fuzz 2)
# The search is a part of the property engine, and works with its private types.
target_include_directories(assay_fuzz PRIVATE ../property/src)
# Every branch and comparison calls the hooks, and so does the sanitizer's allocator.
target_compile_options(assay_fuzz_hooks PRIVATE -O2 -fno-sanitize=all -fno-builtin -fno-lto)
# They are one object, since the sanitizer has its own of some, and a link would be content with those.
set_target_properties(assay_fuzz_hooks PROPERTIES CXX_VISIBILITY_PRESET default UNITY_BUILD ON)

_assay_module_tests(fuzz)
if(TARGET fuzz_tests)
  target_include_directories(fuzz_tests PRIVATE ../property/src)
  set_source_files_properties(
    tests/subjects.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                  COMPILE_OPTIONS -fsanitize-coverage=trace-pc,trace-cmp)
  target_sources(fuzz_tests PRIVATE tests/subjects.cpp)
endif()
