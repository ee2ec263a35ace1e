assay_add_unit_tests(mixed SOURCES mixed.cpp)
assay_add_program_test(Fails.AsAProgram COMMAND sh -c "exit 3")
