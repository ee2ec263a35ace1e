cmake_minimum_required(VERSION 3.22)
project(Independent CXX)
find_package(Assay REQUIRED)
enable_testing()
assay_add_unit_tests(cases SOURCES cases.cpp FAULT_HOOKS REGRESSION_DIR "${CMAKE_BINARY_DIR}/regressions")

# Assay judges these too: tests that it did not declare, and those that only a property fails.
add_test(NAME BadPlain.Exits COMMAND false)
add_test(NAME BadPlain.Crashes COMMAND sh -c "kill -SEGV $$")
add_test(NAME BadPlain.Hangs COMMAND sleep 600)
set_tests_properties(BadPlain.Hangs PROPERTIES TIMEOUT 0.1)
add_test(NAME BadPlain.IsMissing COMMAND /no/such/program)
assay_add_program_test(BadByProperty.Says COMMAND echo oops PROPERTIES FAIL_REGULAR_EXPRESSION oops)
assay_add_program_test(BadByProperty.Passes COMMAND true PROPERTIES WILL_FAIL TRUE)
