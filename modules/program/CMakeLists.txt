_assay_module(program USES snapshot)
_assay_module_tests(program)
