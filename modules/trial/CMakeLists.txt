_assay_module(trial USES supervisor)
_assay_module_tests(trial)

# Apart, so that an executable with no rows or subtests does not load PCRE2.
set_source_files_properties(src/rows.cpp src/subtests.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
