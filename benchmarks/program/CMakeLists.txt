add_custom_target(
  bench-program
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" "${PROJECT_BINARY_DIR}/stage"
          "${CMAKE_CURRENT_BINARY_DIR}/work"
  USES_TERMINAL VERBATIM)
add_dependencies(bench-program assay_stage)
