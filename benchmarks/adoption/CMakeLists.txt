set(work "${CMAKE_CURRENT_BINARY_DIR}/work")
add_custom_target(
  bench-adoption
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fetch_content_cost.sh" "${PROJECT_SOURCE_DIR}" "${work}"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/configure_cost.sh" "${PROJECT_BINARY_DIR}/stage" "${work}"
  USES_TERMINAL VERBATIM)
add_dependencies(bench-adoption assay_stage)
