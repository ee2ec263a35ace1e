cmake_minimum_required(VERSION 3.22)
project(Everywhere CXX)
enable_testing()

if(ASSAY_SOURCES)
  set(INSTALL_GTEST OFF)
  if(GTEST_SOURCES)
    add_subdirectory("${GTEST_SOURCES}" googletest EXCLUDE_FROM_ALL)
  endif()
  add_subdirectory("${ASSAY_SOURCES}" assay)
  # Unoptimised, it compiles in a third of the time. But MinGW's ar and ld then take minutes.
  foreach(name IN ITEMS base system outcome supervisor trial snapshot property program seams fakes faults harness
                        cli built_pcre2 built_pugixml)
    if(TARGET assay_${name} AND NOT WIN32)
      target_compile_options(assay_${name} PRIVATE -O0)
    endif()
  endforeach()
  # Few tests need the binary for the target.
  if(CMAKE_CROSSCOMPILING AND TARGET assay_cli)
    set_target_properties(assay_cli assay_harness PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
else()
  find_package(Assay REQUIRED)
endif()

add_executable(tool tool.cpp)
set_target_properties(tool PROPERTIES CXX_STANDARD 17 RUNTIME_OUTPUT_DIRECTORY "dés à coudre")
if(MINGW)
  target_link_options(tool PRIVATE -municode)
endif()

assay_add_integration_tests(cases SOURCES endings.cpp features.cpp "sé paré.cpp" EXECUTABLES tool
                            DATA "don nées" TRANSCRIPTS tool.t FAULT_HOOKS)
set_target_properties(cases PROPERTIES RUNTIME_OUTPUT_DIRECTORY "dés à coudre")
target_compile_options(cases PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-g1> $<$<BOOL:${MSVC}>:/utf-8>)
assay_add_program_test(Good.Program COMMAND tool exit 0)
assay_add_program_test(Bad.Program COMMAND tool exit 3)
