assay_add_unit_tests(shown SOURCES shown.cpp)
