# For CTest.cmake, where the assay binary is part of the project and is not built yet. That binary is
# what builds safely, so this has the least of its checks, and only where /proc tells of ctest.

# Fails where ctest was started by a Ninja that has more to do in this folder.
function(_assay_refuse_outer_build build_dir)
  file(REAL_PATH "${build_dir}" real_build_dir)
  set(process self)
  while(process AND EXISTS "/proc/${process}/cwd")
    file(STRINGS "/proc/${process}/cmdline" words ENCODING UTF-8)
    file(REAL_PATH "/proc/${process}/cwd" folder)
    if(folder STREQUAL real_build_dir AND words MATCHES "^[^;]*ninja" AND
       (NOT words MATCHES ";test(:[^;]*)?$" OR words MATCHES ";all(:[^;]*)?;"))
      _assay_stop("the tests are not built yet, and Ninja is building in this \
folder. Build first, and then run the tests.")
    endif()
    file(STRINGS "/proc/${process}/status" process REGEX "^PPid:")
    string(REGEX MATCH "[0-9]+" process "${process}")
  endwhile()
endfunction()

# Sets <result> to whether ctest only lists. What follows "--" is for the tests.
function(_assay_only_lists result)
  set(words "")
  if(EXISTS /proc/self/cmdline)
    file(STRINGS /proc/self/cmdline words ENCODING UTF-8)
  endif()
  string(REGEX REPLACE ";--(;.*)?$" "" words "${words}")
  string(REGEX REPLACE ";(-[RELO]|-LE|--[a-z]+-regex|--label-exclude);[^;]*" "" words "${words}")
  string(REGEX MATCH ";(-N|--show-only(=[^;]*)?|--print-labels)(;|$)" option "${words}")
  string(COMPARE NOTEQUAL "${option}" "" lists)
  set(${result} ${lists} PARENT_SCOPE)
endfunction()

# Has CMake write its files again, unless ctest may not build.
function(_assay_configure_again build_dir)
  _assay_only_lists(lists)
  if(NOT lists AND NOT "$ENV{ASSAY_BUILD}" STREQUAL "0")
    file(STRINGS "${build_dir}/CMakeCache.txt" cmake REGEX "^CMAKE_COMMAND:" ENCODING UTF-8)
    string(REGEX REPLACE "^[A-Z_:]*=" "" cmake "${cmake}")
    execute_process(COMMAND "${cmake}" "${build_dir}" OUTPUT_QUIET)
  endif()
endfunction()

# Builds the file ${assay} with ${cmake}, unless ctest is only listing.
function(_assay_bootstrap build_dir configuration)
  _assay_only_lists(lists)
  if(lists)
    return()
  elseif("$ENV{ASSAY_BUILD}" STREQUAL "0")
    _assay_stop("the assay binary is not built, and ASSAY_BUILD=0 forbids building it.")
  endif()
  _assay_refuse_outer_build("${build_dir}")
  _assay_leave_if_stopped()
  set(failed FALSE)
  file(LOCK "${build_dir}/.assay/binary.lock" GUARD PROCESS)
  if(NOT EXISTS "${assay}")
    cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
    execute_process(COMMAND "${cmake}" -E env ASSAY_BUILD=0
                            "${cmake}" --build "${build_dir}" --target assay-tests --parallel ${cores}
                            --config "${configuration}" RESULT_VARIABLE failed)
  endif()
  file(LOCK "${build_dir}/.assay/binary.lock" RELEASE)
  if(failed OR NOT EXISTS "${assay}")
    _assay_stop("the build failed, so no test was run.")
  endif()
endfunction()
