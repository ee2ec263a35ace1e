_assay_module(property USES snapshot)
_assay_optimise_as_guest(assay_property 2)
# Apart, since every test executable links it, also one that has no property.
set_source_files_properties(src/places.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
_assay_module_tests(property)
