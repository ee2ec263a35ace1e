add_library(price price.cpp)
assay_add_unit_tests(shop SOURCES shop_test.cpp LIBRARIES price
                     ENVIRONMENT SAMPLE_DIR=${CMAKE_SOURCE_DIR})
