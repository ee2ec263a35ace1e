_assay_module(system USES base)
_assay_module_tests(system)
