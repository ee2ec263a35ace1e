add_custom_target(
  bench-watch
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/first_failure.sh" "${CMAKE_BINARY_DIR}/stage"
          "${CMAKE_CURRENT_BINARY_DIR}/work"
  USES_TERMINAL VERBATIM)
add_dependencies(bench-watch assay_stage)
