# For a ctest that the assay binary starts to learn what the project's scripts do to Assay's tests. To
# show that in its JSON, CTest would need each of those tests added, and it searches all the tests for
# each property that one is given. So here no test is added, and the calls are written down instead,
# in the format of assay/supervisor/records.hpp.
cmake_policy(VERSION 3.22...4.4)
string(ASCII 31 _assay_is)
string(ASCII 30 _assay_end)

function(_assay_tell key value)
  set_property(GLOBAL APPEND_STRING PROPERTY _ASSAY_TOLD "${key}${_assay_is}${value}${_assay_end}")
endfunction()

macro(_assay_tell_call key)
  set(text "${key}${_assay_is}${_assay_end}")
  math(EXPR last "${count} - 1")
  foreach(i RANGE ${last})
    string(APPEND text "word${_assay_is}${ARGV${i}}${_assay_end}")
  endforeach()
  set_property(GLOBAL APPEND_STRING PROPERTY _ASSAY_TOLD "${text}")
endmacro()

function(set_tests_properties)
  set(count ${ARGC})
  _assay_tell_call(tests)
endfunction()

# The labels that CMake itself writes for a folder are in its declarations.
function(set_directory_properties)
  if(NOT CMAKE_CURRENT_LIST_FILE MATCHES "CTestTestfile\\.cmake$")
    set(count ${ARGC})
    _assay_tell_call(directory)
  endif()
endfunction()

function(add_test)
endfunction()

function(discover_tests)
endfunction()

# Writes the calls to <folder>/calls, and the variables to <folder>/<moment>.
function(_assay_write_told folder moment)
  if(NOT "${CTEST_RESOURCE_SPEC_FILE}" STREQUAL "")
    _assay_tell(resource_spec_file "${CTEST_RESOURCE_SPEC_FILE}")
  endif()
  get_property(told GLOBAL PROPERTY _ASSAY_TOLD)
  file(WRITE "${folder}/calls" "${told}")
  execute_process(COMMAND /usr/bin/env -0 OUTPUT_FILE "${folder}/${moment}")
endfunction()
