# Every other test gets its verdict from Assay, so an Assay that passed everything would pass them
# all. This one is a plain CTest test of a shell script.
add_test(NAME Independent.FailingTestsFail
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/failing_tests_fail.sh" "${CMAKE_COMMAND}"
                 "${CMAKE_CTEST_COMMAND}" "${PROJECT_BINARY_DIR}/stage"
                 "${CMAKE_CURRENT_BINARY_DIR}/sample" "-G${CMAKE_GENERATOR}"
                 "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}"
                 "-DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
                 "-DCMAKE_EXE_LINKER_FLAGS=${CMAKE_EXE_LINKER_FLAGS}" "-DGTest_DIR=${GTest_DIR}")
set_tests_properties(Independent.FailingTestsFail PROPERTIES LABELS integration TIMEOUT 600)
