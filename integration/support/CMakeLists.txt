# This build, installed into a folder of its own for the sample projects to find.
set(stage "${PROJECT_BINARY_DIR}/stage")
get_property(installed_targets GLOBAL PROPERTY _ASSAY_EXPORTED_TARGETS)
list(FILTER installed_targets EXCLUDE REGEX "^assay_dep_")
get_property(headers GLOBAL PROPERTY _ASSAY_EXPORTED_HEADERS)
list(TRANSFORM headers APPEND "*")
_assay_glob(installed_files ${headers} "${PROJECT_SOURCE_DIR}/cmake/*"
            "${PROJECT_SOURCE_DIR}/modules/gtest/*")
list(FILTER installed_files EXCLUDE REGEX "/modules/gtest/tests/")
add_custom_command(
  OUTPUT "${stage}.stamp"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${stage}"
  COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${stage}" > "${stage}.log"
  COMMAND "${CMAKE_COMMAND}" -E touch "${stage}.stamp"
  DEPENDS ${installed_targets} ${installed_files}
  COMMENT "Installing Assay for the sample projects"
  VERBATIM)
add_custom_target(assay_stage DEPENDS "${stage}.stamp")

find_program(ASSAY_CCACHE ccache)
set(launcher "${CMAKE_CXX_COMPILER_LAUNCHER}")
if(NOT launcher AND ASSAY_CCACHE)
  set(launcher "${ASSAY_CCACHE}")
endif()
find_package(GTest CONFIG REQUIRED)
get_target_property(gtest_headers GTest::gtest INTERFACE_INCLUDE_DIRECTORIES)
configure_file(toolchain.cpp.in toolchain.cpp @ONLY)

add_library(assay_samples STATIC initial_cache.cpp sample_project.cpp tool_run.cpp
                                 "${CMAKE_CURRENT_BINARY_DIR}/toolchain.cpp")
_assay_own_target(assay_samples)
target_compile_options(assay_samples PRIVATE -O0)
target_include_directories(assay_samples PUBLIC .)
target_link_libraries(assay_samples PUBLIC assay_program)
