# src/ has what is the same everywhere. Its folders are for one system each, but for posix/, which
# Linux and macOS share, and elsewhere/, which is for all but Linux.
if(WIN32)
  set(systems windows elsewhere)
elseif(APPLE)
  set(systems posix macos elsewhere)
else()
  set(systems posix linux)
endif()
_assay_module(system USES base SYSTEMS ${systems})
_assay_module_tests(system)

target_compile_definitions(assay_system PRIVATE $<$<BOOL:${ASSAY_PORTABLE}>:ASSAY_PORTABLE>
                                                $<$<BOOL:${CMAKE_CROSSCOMPILING}>:ASSAY_CROSS_BUILD>)
# A cross build is portable in all but this, unless the user has asked for that.
if(CMAKE_CROSSCOMPILING AND NOT "$CACHE{ASSAY_PORTABLE}")
  target_compile_definitions(assay_system PRIVATE ASSAY_FORKS_AT_START)
endif()
if(WIN32)
  target_compile_definitions(assay_system PRIVATE _WIN32_WINNT=0x0A00)
  target_link_libraries(assay_system PRIVATE ntdll advapi32 ws2_32 iphlpapi)
  # Apart, so that only a program with sockets loads their libraries.
  set_source_files_properties(src/loopback.cpp src/ports.cpp src/windows/ports.cpp
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  target_compile_definitions(assay_system PRIVATE _FILE_OFFSET_BITS=64)
endif()

# Apart, since a sanitizer calls it in the middle of a report.
set_source_files_properties(
  src/linux/sanitizer_hook.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                          COMPILE_OPTIONS "-fno-sanitize=all;-fno-builtin;-fno-lto")

# Apart, since only the harness needs them.
set_source_files_properties(src/linux/file_watch.cpp src/linux/folder_events.cpp src/linux/libraries.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Apart, since it defines a function that the compiler takes for its own.
set_source_files_properties(
  src/linux/recent_throws.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                         COMPILE_OPTIONS "-fno-sanitize=all;-fno-lto")

# A library of its own, since it replaces _exit. Only the build of `assay coverage` links it.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  _assay_module(coverage_hooks FOLDER coverage_hooks)
  target_compile_options(assay_coverage_hooks PRIVATE -fno-sanitize=all -fno-lto)
endif()
