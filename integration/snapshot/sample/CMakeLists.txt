assay_add_unit_tests(files SOURCES files.cpp)
assay_add_unit_tests(inline SOURCES inline.cpp)

# __FILE__ is then "./inline.cpp", as with ccache's base_dir or in a reproducible build.
target_compile_options(inline PRIVATE "-ffile-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}=.")

add_executable(spared spared.cpp)
target_link_libraries(spared PRIVATE Assay::assay GTest::gtest_main)
target_compile_options(spared PRIVATE $<$<CXX_COMPILER_ID:GNU>:-finput-charset=latin1>)
assay_discover_tests(spared TEST_FILTER -*Slow*)

add_library(unprintable OBJECT EXCLUDE_FROM_ALL unprintable.cpp)
target_link_libraries(unprintable PRIVATE Assay::snapshot)
target_compile_features(unprintable PRIVATE cxx_std_20)
