assay_add_property_tests(shop SOURCES shop.cpp CASES 300)

assay_add_property_tests(expected SOURCES expected.cpp)
target_compile_features(expected PRIVATE cxx_std_23)

# Each of these is a mistake that must not compile.
foreach(mistake IN ITEMS PARAMETER MEMBER MEMBER_GENERATOR GENERATOR DRAW RESULT TEST_RESULT
                         SUBTEST_RESULT LEFT_OUT LEFT_OUT_OF_BASE ENUMERATOR)
  add_library(${mistake} OBJECT EXCLUDE_FROM_ALL mistakes.cpp)
  target_link_libraries(${mistake} PRIVATE Assay::property)
  target_compile_features(${mistake} PRIVATE cxx_std_20)
  target_compile_definitions(${mistake} PRIVATE ${mistake})
endforeach()
