_assay_module(supervisor USES outcome)
_assay_module_tests(supervisor)
