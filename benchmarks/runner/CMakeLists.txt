add_custom_target(
  bench-runner
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" "${PROJECT_BINARY_DIR}/stage"
          "${CMAKE_CURRENT_BINARY_DIR}/work"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/plain.sh" "${PROJECT_BINARY_DIR}/stage"
          "${CMAKE_CURRENT_BINARY_DIR}/plain"
  USES_TERMINAL VERBATIM)
add_dependencies(bench-runner assay_stage)
