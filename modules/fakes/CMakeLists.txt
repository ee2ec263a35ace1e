_assay_module(fakes USES trial)
_assay_module_tests(fakes)
