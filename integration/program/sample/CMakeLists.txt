add_executable(greeter greeter.cpp)
set_target_properties(greeter PROPERTIES OUTPUT_NAME greet)

assay_add_integration_tests(all_programs SOURCES programs.cpp DATA fixtures "a note.txt"
                            TRANSCRIPTS cli/passes.t cli/differs.t cli/skips.t)
assay_add_integration_tests(slow TRANSCRIPTS cli/hangs.t TIMEOUT 1)
assay_add_integration_tests(chosen TRANSCRIPTS cli/chosen.t EXECUTABLES greeter ENVIRONMENT TZ=EST5
                            WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/stay")

# Declared after the tests that use them.
add_executable(latecomer greeter.cpp)
assay_add_task(bracket COMMAND printf "[%s]" "a b" "c;d" "$<TARGET_FILE_NAME:greeter>" "\${e}")
assay_add_task(uname COMMAND uname -s)
assay_add_task(greet-team COMMAND greeter team)

assay_add_program_test(program_passes COMMAND greeter)
assay_add_program_test(program_fails COMMAND sh -c "echo it went wrong; exit 3")
assay_add_program_test(program_crashes COMMAND sh -c "kill -SEGV $$")
assay_add_program_test(program_hangs COMMAND sleep 600 TIMEOUT 1)
assay_add_program_test(program_is_missing COMMAND no-such-program)
assay_add_program_test(program_has_data COMMAND test -f fixtures/deep/file.txt DATA fixtures)
