assay_add_unit_tests(fault_tests SOURCES fakes_test.cpp storage_test.cpp sweeps_test.cpp export.cpp
                     LIBRARIES pantry_store FAULT_HOOKS)
# With debug information, a sweep's stacks have files and lines.
target_compile_options(fault_tests PRIVATE -g)
