_assay_module(base DEPENDENCIES pcre2)
_assay_module_tests(base)
