assay_add_unit_tests(near SOURCES near.cpp MODULE twins)
assay_add_unit_tests(far SOURCES far.cpp MODULE twins)
