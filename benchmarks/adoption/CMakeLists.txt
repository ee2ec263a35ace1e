add_custom_target(
  bench-adoption
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fetch_content_cost.sh" "${PROJECT_SOURCE_DIR}"
          "${CMAKE_CURRENT_BINARY_DIR}/work"
  USES_TERMINAL VERBATIM)
