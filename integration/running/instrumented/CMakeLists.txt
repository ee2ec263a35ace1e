assay_add_unit_tests(sanitized SOURCES memory.cpp LIBRARIES -fsanitize=address,undefined)
target_compile_options(sanitized PRIVATE -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)

add_library(covered OBJECT covered.cpp)
target_compile_options(covered PRIVATE --coverage)
target_link_options(covered PUBLIC --coverage)
target_link_libraries(sanitized PRIVATE covered)
file(GENERATE OUTPUT object CONTENT $<TARGET_OBJECTS:covered>
     CONDITION $<OR:$<CONFIG:>,$<CONFIG:Debug>>)
