_assay_module(faults USES trial)
if(NOT ASSAY_HAS_GLIBC)
  target_compile_definitions(assay_faults PRIVATE ASSAY_LACKS_FAULT_HOOKS)
  return()
endif()

# These reach an executable only through assay_enable_fault_hooks, which links the second whole.
_assay_module(firm_operators FOLDER firm_operators USES faults)
_assay_module(fault_hooks FOLDER hooks USES faults firm_operators)
target_compile_definitions(assay_fault_hooks INTERFACE ASSAY_FAULT_HOOKS=1)
target_compile_features(assay_fault_hooks INTERFACE cxx_std_20)
# hooks/src/interpose.hpp says why they have no sanitizers. Every allocation passes through them,
# so they are optimised in every build, and keep the frames that a sanitizer's stacks follow.
foreach(target IN ITEMS assay_fault_hooks assay_firm_operators)
  target_compile_options(
    ${target} PRIVATE -O2 -fno-sanitize=all -fno-builtin -fno-lto -fno-omit-frame-pointer
                      -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS -U_TIME_BITS)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF CXX_VISIBILITY_PRESET default)
endforeach()

# One property is meant to fail, and what it saves does not belong in the sources.
_assay_module_tests(faults FAULT_HOOKS REGRESSION_DIR "${CMAKE_CURRENT_BINARY_DIR}/regressions")
if(TARGET faults_tests)
  add_library(faults_sample_library SHARED tests/sample_library.cpp)
  _assay_own_target(faults_sample_library)
  target_compile_options(faults_sample_library PRIVATE -O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
                                                       -D_FILE_OFFSET_BITS=64)
  target_link_libraries(faults_tests PRIVATE faults_sample_library assay_property)
  find_package(SQLite3 QUIET)
  if(SQLite3_FOUND)
    target_include_directories(faults_tests SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS})
    target_link_libraries(faults_tests PRIVATE ${SQLite3_LIBRARIES})
    target_compile_definitions(faults_tests PRIVATE ASSAY_HAS_SQLITE)
  endif()
endif()
