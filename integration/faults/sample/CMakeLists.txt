add_executable(notes notes.cpp)
add_executable(notes_hooked notes.cpp)
target_link_libraries(notes_hooked ${CMAKE_DL_LIBS}) # The plain form, which a keyword would clash with.
assay_enable_fault_hooks(notes_hooked)

add_executable(notes_sanitized notes.cpp)
target_compile_options(notes_sanitized PRIVATE -fsanitize=address)
target_link_options(notes_sanitized PRIVATE -fsanitize=address)
assay_enable_fault_hooks(notes_sanitized)

add_executable(own_new own_new.cpp)
target_compile_options(own_new PRIVATE -O0)
target_link_options(own_new PRIVATE -static-libstdc++)
assay_enable_fault_hooks(own_new)

add_executable(unhooked unhooked.cpp)
target_link_libraries(unhooked PRIVATE Assay::faults Assay::seams)
target_compile_features(unhooked PRIVATE cxx_std_20)

assay_add_unit_tests(plain_tests SOURCES plain_test.cpp LIBRARIES Assay::http)
assay_add_unit_tests(hooked_tests SOURCES hooked_test.cpp FAULT_HOOKS)
