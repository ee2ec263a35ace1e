# Read by ctest, in the top folder and in each one with Assay's tests. Before any test is listed it
# has the assay binary build the tests and write their lists; a set-up fixture would come too late
# to add a new test.
if(COMMAND _assay_add_folder)
  return()
endif()
cmake_policy(VERSION 3.25...4.4)

function(_assay_stop build_dir message)
  # An IDE would otherwise show the last run's results as this one's.
  file(REMOVE "${build_dir}/Testing/TAG")
  message(FATAL_ERROR "${message}")
endfunction()

# The assay binary is what builds safely, so where it is part of the project it is built first.
function(_assay_build_the_binary build_dir configuration)
  set(process self)
  file(REAL_PATH "${build_dir}" real_build_dir)
  while(process AND EXISTS "/proc/${process}/cwd")
    file(STRINGS "/proc/${process}/cmdline" words ENCODING UTF-8)
    file(REAL_PATH "/proc/${process}/cwd" folder)
    if(folder STREQUAL real_build_dir AND words MATCHES "^[^;]*ninja" AND
       (NOT words MATCHES ";test(:[^;]*)?$" OR words MATCHES ";all(:[^;]*)?;"))
      _assay_stop("${build_dir}" "Assay: the tests are not built yet, and Ninja is building in this \
folder. Build first, and then run the tests.")
    endif()
    file(STRINGS "/proc/${process}/status" process REGEX "^PPid:")
    string(REGEX MATCH "[0-9]+" process "${process}")
  endwhile()
  set(failed FALSE)
  file(LOCK "${build_dir}/.assay/binary.lock" GUARD PROCESS)
  if(NOT EXISTS "${assay}")
    cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
    execute_process(COMMAND "${cmake}" -E env ASSAY_BUILD=0
                            "${cmake}" --build "${build_dir}" --target assay-tests --parallel ${cores}
                            --config "${configuration}" RESULT_VARIABLE failed)
  endif()
  file(LOCK "${build_dir}/.assay/binary.lock" RELEASE)
  if(failed)
    _assay_stop("${build_dir}" "Assay: the build failed, so no test was run.")
  endif()
endfunction()

# Sets the global properties _ASSAY_LISTS, the start of the test lists' paths; _ASSAY_JOBS; and
# _ASSAY_WANTED, a pattern for the tests that may be run.
function(_assay_prepare build_dir configurations)
  set(state_dir "${build_dir}/.assay")
  set(configuration "")
  if(configurations)
    list(GET configurations 0 configuration)
    if(NOT "${CTEST_CONFIGURATION_TYPE}" STREQUAL "")
      set(configuration "${CTEST_CONFIGURATION_TYPE}")
    endif()
    string(TOLOWER "${configuration}" wanted)
    foreach(known IN LISTS configurations)
      string(TOLOWER "${known}" lower)
      if(lower STREQUAL wanted)
        set(configuration "${known}")
      endif()
    endforeach()
    if(NOT configuration IN_LIST configurations)
      _assay_stop("${build_dir}" "Assay: this build has no configuration \"${configuration}\".")
    endif()
    string(APPEND state_dir "/${configuration}")
    # The project's other tests then have the same default.
    set(CTEST_CONFIGURATION_TYPE "${configuration}" PARENT_SCOPE)
  endif()

  # `assay run` asks for just the tests that need CTest, and has built everything itself.
  if("$ENV{ASSAY_DELEGATED}" STREQUAL build_dir)
    unset(ENV{ASSAY_DELEGATED})
    set_property(GLOBAL PROPERTY _ASSAY_LISTS "${state_dir}/ctest/delegated")
    return()
  endif()
  set_property(GLOBAL PROPERTY _ASSAY_LISTS "${state_dir}/ctest/all")
  include("${state_dir}/tools.cmake")

  file(STRINGS /proc/self/cmdline words ENCODING UTF-8)
  set(jobs 1)
  if("${words};-j$ENV{CTEST_PARALLEL_LEVEL}" MATCHES ";(-j|--parallel)[;=]?([1-9][0-9]*)")
    set(jobs ${CMAKE_MATCH_2})
  endif()
  set_property(GLOBAL PROPERTY _ASSAY_JOBS ${jobs})

  # An IDE parses what a listing prints, and does not expect it to build.
  set(only_listing "")
  if(words MATCHES ";(-N|--show-only(=[^;]*)?|--print-labels)(;|$)")
    set(only_listing --only-listing)
  endif()
  if(NOT EXISTS "${assay}")
    if(only_listing)
      set_property(GLOBAL PROPERTY _ASSAY_LISTS "")
      return()
    elseif("$ENV{ASSAY_BUILD}" STREQUAL "0")
      _assay_stop("${build_dir}" "Assay: ${assay} is not built, and ASSAY_BUILD=0 forbids building it.")
    endif()
    _assay_build_the_binary("${build_dir}" "${configuration}")
  endif()
  execute_process(COMMAND "${assay}" prepare -B "${build_dir}" --config "${configuration}" ${only_listing}
                  RESULT_VARIABLE failed OUTPUT_VARIABLE wanted)
  if(failed)
    _assay_stop("${build_dir}" "Assay: no test was run, for the reason above.")
  endif()
  set_property(GLOBAL PROPERTY _ASSAY_WANTED "${wanted}")

  # Valgrind has no way to quote a space in this variable.
  string(TOLOWER "${words}" lower_words)
  if(lower_words MATCHES ";(-t|--test-action);?memcheck(;|$)|;(-d|--dashboard);?[a-z]+memcheck(;|$)"
     AND NOT CMAKE_CURRENT_FUNCTION_LIST_DIR MATCHES " ")
    set(ENV{VALGRIND_OPTS}
        "$ENV{VALGRIND_OPTS} --suppressions=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/memcheck.supp")
  endif()

  # One seed for the whole run, and for any test that it repeats.
  if("$ENV{ASSAY_SEED}" STREQUAL "")
    string(RANDOM LENGTH 9 ALPHABET 123456789 seed)
    set(ENV{ASSAY_SEED} ${seed})
  endif()
endfunction()

# A macro, as a TEST_LIST variable must reach the project's own scripts.
macro(_assay_add_folder build_dir folder configurations)
  get_property(_assay_prepared GLOBAL PROPERTY _ASSAY_LISTS SET)
  set(_assay_test_file "${folder}/CTestTestfile.cmake")
  set(_assay_regenerated FALSE)
  if(NOT _assay_prepared)
    file(MD5 "${_assay_test_file}" _assay_before)
    _assay_prepare("${build_dir}" "${configurations}")
    file(MD5 "${_assay_test_file}" _assay_after)
    string(COMPARE NOTEQUAL "${_assay_before}" "${_assay_after}" _assay_regenerated)
  endif()
  if(_assay_regenerated)
    # The build ran CMake again, and ctest is part-way through the old file. Read the new one, and
    # leave what remains of the old with nothing to do.
    include("${_assay_test_file}")
    foreach(_assay_command IN ITEMS add_test set_tests_properties set_directory_properties subdirs include)
      function(${_assay_command})
      endfunction()
    endforeach()
  else()
    get_property(_assay_lists GLOBAL PROPERTY _ASSAY_LISTS)
    get_property(_assay_jobs GLOBAL PROPERTY _ASSAY_JOBS)
    get_property(_assay_wanted GLOBAL PROPERTY _ASSAY_WANTED)
    string(MD5 _assay_folder_key "${folder}")
    if(_assay_lists)
      include("${_assay_lists}-${_assay_folder_key}.cmake" OPTIONAL)
    endif()
  endif()
endmacro()
