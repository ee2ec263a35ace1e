find_package(Threads REQUIRED)
add_library(tally SHARED library/tally.cpp)
assay_add_unit_tests(twins SOURCES twins.cpp LIBRARIES Threads::Threads)
assay_add_unit_tests(features SOURCES features.cpp LIBRARIES tally Threads::Threads)
