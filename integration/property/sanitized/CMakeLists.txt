assay_add_property_tests(codec SOURCES codec_property.cpp codec.cpp)
target_compile_options(codec PRIVATE -fsanitize=address,undefined -fsanitize-recover=undefined -g1)
target_link_options(codec PRIVATE -fsanitize=address,undefined)
