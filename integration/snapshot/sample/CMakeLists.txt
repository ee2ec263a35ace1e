assay_add_unit_tests(files SOURCES files.cpp)
assay_add_unit_tests(inline SOURCES inline.cpp)

# __FILE__ is then "./inline.cpp", as with ccache's base_dir or in a reproducible build.
target_compile_options(inline PRIVATE "-ffile-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}=.")

add_library(unprintable OBJECT EXCLUDE_FROM_ALL unprintable.cpp)
target_link_libraries(unprintable PRIVATE Assay::snapshot)
target_compile_features(unprintable PRIVATE cxx_std_20)
