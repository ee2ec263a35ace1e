_assay_module(property USES snapshot)
_assay_module_tests(property)
