_assay_module(outcome USES system DEPENDENCIES json)
_assay_module_tests(outcome)
