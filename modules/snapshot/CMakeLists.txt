_assay_module(snapshot USES trial DEPENDENCIES dtl)
_assay_module_tests(snapshot)
