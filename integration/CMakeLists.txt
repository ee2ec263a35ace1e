# _assay_integration_tests(<area> [<keyword of assay_add_integration_tests>...])
# Declares this folder's *_test.cpp as <area>_integration, and its *_slow.cpp as <area>_slow, which
# has the label `slow`.
function(_assay_integration_tests area)
  foreach(suffix IN ITEMS test slow)
    file(GLOB sources CONFIGURE_DEPENDS *_${suffix}.cpp)
    if(NOT sources)
      continue()
    endif()
    set(target ${area}_integration)
    set(limits TIMEOUT 600)
    if(suffix STREQUAL "slow")
      set(target ${area}_slow)
      set(limits TIMEOUT 1800 LABELS slow)
    endif()
    assay_add_integration_tests(${target} SOURCES ${sources} LIBRARIES assay_samples
                                EXECUTABLES assay_cli ${limits} ${ARGN})
    _assay_own_test(${target})
    add_dependencies(${target} assay_stage)
  endforeach()
endfunction()

_assay_add_subdirectories(*)
