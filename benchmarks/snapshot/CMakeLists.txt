set(arguments "${PROJECT_BINARY_DIR}/stage" "${CMAKE_CURRENT_BINARY_DIR}/work")
add_custom_target(
  bench-snapshot
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/prepare.sh" ${arguments}
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/measure.sh" ${arguments}
  USES_TERMINAL VERBATIM)
add_dependencies(bench-snapshot assay_stage)
