# Output in the sources, as some projects have it, must not be replaced by instrumented code.
add_library(codec SHARED library/codec.cpp)
set_target_properties(codec PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/../output")
target_compile_definitions(codec PRIVATE "PASSWORD=\"${PASSWORD}\"")
assay_add_property_tests(bugs SOURCES bugs.cpp LIBRARIES codec MEMORY_LIMIT 200M)
assay_add_program_test(not_a_property COMMAND "${CMAKE_COMMAND}" -E true)
