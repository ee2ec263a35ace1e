# Builds the sample with this system's usual tools and checks each verdict, under `assay run` and
# under ctest. It needs nothing but CMake and a compiler, and downloads what is not installed.
#
#   cmake -DFOLDER=build-native -P integration/systems/native.cmake
cmake_minimum_required(VERSION 3.22)
cmake_path(ABSOLUTE_PATH FOLDER)
cmake_path(SET checkout NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../..")
set(build "${FOLDER}/build")

# Tests write regressions beside their sources.
file(COPY "${CMAKE_CURRENT_LIST_DIR}/sample" DESTINATION "${FOLDER}")
execute_process(COMMAND "${CMAKE_COMMAND}" -S "${FOLDER}/sample" -B "${build}" "-DASSAY_SOURCES=${checkout}"
                        -DCMAKE_BUILD_TYPE=Debug "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY_DEBUG=${build}/bin"
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${CMAKE_COMMAND}" --build "${build}" --config Debug --parallel 3
                COMMAND_ERROR_IS_FATAL ANY)

function(expect_verdicts command)
  execute_process(COMMAND "${build}/bin/assay" ${command} -B "${build}" -C Debug --json
                  OUTPUT_VARIABLE report ENCODING UTF-8)
  string(JSON count LENGTH "${report}" tests)
  if(NOT count EQUAL 30)
    message(SEND_ERROR "assay ${command} reports ${count} tests")
  endif()
  foreach(index RANGE 29)
    string(JSON test GET "${report}" tests ${index})
    string(JSON name GET "${test}" name)
    string(JSON status GET "${test}" status)
    set(wanted passed)
    if(name MATCHES "^(Bad|Stale)")
      set(wanted failed)
    elseif(name MATCHES "^Skipped" OR (name MATCHES "^Hooked" AND NOT CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
           OR (name STREQUAL "tool.t" AND CMAKE_HOST_WIN32))
      set(wanted skipped)
    endif()
    if(NOT status STREQUAL wanted)
      message(SEND_ERROR "${name} should have ${wanted}: ${test}")
    endif()
  endforeach()
endfunction()

set(ENV{LINGERING} "${FOLDER}/lingering")
expect_verdicts(run)
execute_process(COMMAND "${CMAKE_CTEST_COMMAND}" --test-dir "${build}" -C Debug -j 2)
expect_verdicts(report)
