_assay_module(faults USES trial)
_assay_module_tests(faults)
