_assay_module(harness USES snapshot program DEPENDENCIES pugixml)
_assay_module_tests(harness)
