_assay_module(base DEPENDENCIES pcre2)
_assay_module_tests(base)

# Apart, so that an executable that matches no pattern does not load PCRE2.
set_source_files_properties(src/pattern.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
