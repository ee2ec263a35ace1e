_assay_integration_tests(snapshot)
target_include_directories(snapshot_integration PRIVATE ../../modules/snapshot/tests)
