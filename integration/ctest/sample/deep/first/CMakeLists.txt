assay_discover_tests(plain TEST_PREFIX first/ TEST_FILTER Answer.*)
