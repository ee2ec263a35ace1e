_assay_module(snapshot USES trial DEPENDENCIES dtl json)
# Apart, so that only a test with such a snapshot links the parser.
set_source_files_properties(src/json_snapshot.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
_assay_module_tests(snapshot)

# dtl 1.20 has a mistake in a function that nothing calls, which newer compilers look into.
set(leniency "")
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND NOT MSVC)
  set(leniency -fdelayed-template-parsing -Wno-unknown-warning-option
               -Wno-delayed-template-parsing-in-cxx20)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
  set(leniency -Wno-template-body)
endif()
set_source_files_properties(src/matching.cpp PROPERTIES COMPILE_OPTIONS "${leniency}"
                                                        SKIP_UNITY_BUILD_INCLUSION ON)
