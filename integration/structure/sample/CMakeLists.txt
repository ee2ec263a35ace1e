assay_add_unit_tests(structure SOURCES parts.cpp values.cpp LIBRARIES mocking)
add_library(mocking SHARED mocking.cpp)
target_include_directories(mocking PRIVATE $<TARGET_PROPERTY:GTest::gmock,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_features(mocking PRIVATE cxx_std_17)

assay_add_unit_tests(expected SOURCES expected.cpp)
target_compile_features(expected PRIVATE cxx_std_23)
assay_add_unit_tests(memory SOURCES memory.cpp MEMORY_LIMIT 128M)

assay_add_unit_tests(sanitized SOURCES memory.cpp leak.cpp MEMORY_LIMIT 128M)
target_compile_definitions(sanitized PRIVATE Memory=Sanitized)
target_compile_options(sanitized PRIVATE -fsanitize=address)
target_link_options(sanitized PRIVATE -fsanitize=address)

add_executable(own_main own_main.cpp)
target_link_libraries(own_main PRIVATE Assay::trial)
target_compile_features(own_main PRIVATE cxx_std_20)

add_library(unread OBJECT EXCLUDE_FROM_ALL unread.cpp)
target_link_libraries(unread PRIVATE Assay::trial)
target_compile_features(unread PRIVATE cxx_std_20)
target_compile_options(unread PRIVATE -Werror=unused-result)
