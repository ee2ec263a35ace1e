_assay_module(trial USES supervisor)
_assay_module_tests(trial)
