# Read by ctest, in the top folder and in each one with tests. Before any test is listed it
# has the assay binary build the tests and write their lists; a set-up fixture would come too late
# to add a new test.
cmake_policy(VERSION 3.22...4.4)

# Leaves the calling function, and has the folder's script end the run: CMake would print an error
# from here with each call that led to it.
macro(_assay_stop message)
  set(_assay_failure "Assay: ${message}" PARENT_SCOPE)
  return()
endmacro()

# Passes that on, after a call of such a function.
macro(_assay_leave_if_stopped)
  if(_assay_failure)
    set(_assay_failure "${_assay_failure}" PARENT_SCOPE)
    return()
  endif()
endmacro()

# For `ctest -T memcheck`. Valgrind has no way to quote a space in this variable.
function(_assay_add_suppressions)
  if(NOT CMAKE_CURRENT_FUNCTION_LIST_DIR MATCHES " ")
    set(ENV{VALGRIND_OPTS}
        "$ENV{VALGRIND_OPTS} --suppressions=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/memcheck.supp")
  endif()
endfunction()

# Sets <result> to the configuration that -C names, in any case, or else to the first.
function(_assay_choose_configuration result configurations)
  string(TOLOWER "${CTEST_CONFIGURATION_TYPE}" wanted)
  foreach(known IN LISTS configurations)
    string(TOLOWER "${known}" lower)
    if(wanted STREQUAL "" OR lower STREQUAL wanted)
      set(${result} "${known}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  string(JOIN ", " known ${configurations})
  _assay_stop("this build has no configuration of the name given to -C, only ${known}.")
endfunction()

# Sets `assay` and `cmake` to their files, or to nothing where <file> is not whole.
macro(_assay_read_tools file)
  set(assay "")
  if(EXISTS "${file}")
    file(READ "${file}" _assay_tools)
    string(REPLACE "\r" "" _assay_tools "${_assay_tools}")
    if(_assay_tools MATCHES "^([^\n]+)\n([^\n]+)\n$")
      set(assay "${CMAKE_MATCH_1}")
      set(cmake "${CMAKE_MATCH_2}")
    endif()
  endif()
endmacro()

# Sets the global properties _ASSAY_LIST_<folder's key>, the file of a folder's tests; _ASSAY_JOBS; and
# _ASSAY_WANTED_<folder's key>, code that gives properties where the lists have none.
function(_assay_prepare build_dir configurations)
  set(state_dir "${build_dir}/.assay")
  set(configuration "")
  if(configurations)
    _assay_choose_configuration(configuration "${configurations}")
    _assay_leave_if_stopped()
    string(APPEND state_dir "/${configuration}")
    # The project's other tests then have the same default.
    set(CTEST_CONFIGURATION_TYPE "${configuration}" PARENT_SCOPE)
  endif()

  # The assay binary has started this ctest, with everything built.
  string(FIND "$ENV{ASSAY_CTEST_LISTS}" "${state_dir}/" at)
  if(at EQUAL 0)
    include("$ENV{ASSAY_CTEST_LISTS}")
    set_property(GLOBAL PROPERTY _ASSAY_JOBS 1)
    unset(ENV{ASSAY_CTEST_LISTS})
    return()
  endif()

  _assay_read_tools("${state_dir}/tools")
  if(NOT EXISTS "${assay}")
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Bootstrap.cmake")
    if(NOT assay)
      _assay_configure_again("${build_dir}")
      _assay_read_tools("${state_dir}/tools")
    endif()
    if(NOT assay)
      _assay_stop("${state_dir}/tools is damaged. Run cmake again.")
    endif()
    _assay_bootstrap("${build_dir}" "${configuration}")
    _assay_leave_if_stopped()
  endif()
  if(EXISTS "${assay}")
    execute_process(COMMAND "${assay}" prepare -B "${build_dir}" --config "${configuration}"
                    RESULT_VARIABLE failed OUTPUT_VARIABLE code)
    if(failed)
      _assay_stop("no test was run, for the reason above.")
    endif()
    cmake_language(EVAL CODE "${code}")
  endif()
endfunction()

# A macro, as a TEST_LIST variable must reach the project's own scripts.
macro(_assay_add_folder build_dir folder configurations)
  # A ctest that starts above several builds reads one after another.
  get_property(_assay_prepared GLOBAL PROPERTY _ASSAY_BUILD)
  set(_assay_test_file "${folder}/CTestTestfile.cmake")
  set(_assay_regenerated FALSE)
  if(NOT _assay_prepared STREQUAL "${build_dir}")
    set_property(GLOBAL PROPERTY _ASSAY_BUILD "${build_dir}")
    file(MD5 "${_assay_test_file}" _assay_before)
    _assay_prepare("${build_dir}" "${configurations}")
    file(MD5 "${_assay_test_file}" _assay_after)
    string(COMPARE NOTEQUAL "${_assay_before}" "${_assay_after}" _assay_regenerated)
  endif()
  if(_assay_failure)
    # An IDE would otherwise show the last run's results as this one's.
    file(REMOVE "${build_dir}/Testing/TAG")
  elseif(_assay_regenerated)
    # The build ran CMake again, and ctest is part-way through the old file. Read the new one, and
    # leave what remains of the old with nothing to do.
    include("${_assay_test_file}")
    foreach(_assay_command IN ITEMS add_test set_tests_properties set_directory_properties subdirs include)
      function(${_assay_command})
      endfunction()
    endforeach()
  else()
    get_property(_assay_jobs GLOBAL PROPERTY _ASSAY_JOBS)
    string(MD5 _assay_folder_key "${folder}")
    get_property(_assay_wanted GLOBAL PROPERTY _ASSAY_WANTED_${_assay_folder_key})
    get_property(_assay_list GLOBAL PROPERTY _ASSAY_LIST_${_assay_folder_key})
    if(COMMAND _assay_tell)
      _assay_tell(folder ${_assay_folder_key})
    endif()
    if(_assay_list)
      include("${_assay_list}")
      cmake_language(EVAL CODE "${_assay_wanted}")
    endif()
  endif()
endmacro()
