assay_discover_tests(plain TEST_PREFIX second/ TEST_FILTER Answer.*)
