add_custom_target(
  bench-coverage
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" "${CMAKE_BINARY_DIR}/stage"
          "${PROJECT_SOURCE_DIR}/.cache/sources/yaml-cpp" "${CMAKE_CURRENT_BINARY_DIR}/work"
  USES_TERMINAL VERBATIM)
add_dependencies(bench-coverage assay_stage)
