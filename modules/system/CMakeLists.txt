_assay_module(system USES base)
_assay_module_tests(system)
if(ASSAY_PORTABLE)
  target_compile_definitions(assay_system PRIVATE ASSAY_PORTABLE)
endif()

# Apart, so that only a static executable that asks for the user's name gets glibc's warning about it.
set_source_files_properties(src/identity.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Apart, since a sanitizer calls it in the middle of a report.
set_source_files_properties(
  src/sanitizer_hook.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                    COMPILE_OPTIONS "-fno-sanitize=all;-fno-builtin;-fno-lto")

# Apart, since only the harness needs them.
set_source_files_properties(src/linux/file_watch.cpp src/fingerprint.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
