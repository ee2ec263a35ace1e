assay_add_property_tests(
  pantry_properties
  SOURCES model_property.cpp recursive_property.cpp round_trip_property.cpp
  LIBRARIES pantry_store
  CASES 300)
