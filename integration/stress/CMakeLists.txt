_assay_integration_tests(stress)
target_sources(stress_integration PRIVATE arena.cpp small_disk.cpp verdicts.cpp)
