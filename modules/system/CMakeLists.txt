_assay_module(system USES base)
_assay_module_tests(system)

# Apart, so that only a static executable that asks for the user's name gets glibc's warning about it.
set_source_files_properties(src/identity.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Apart, since under --coverage GCC turns `fork` into a call of a function that this file declares weak.
set_source_files_properties(src/instruments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
