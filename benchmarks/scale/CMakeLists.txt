assay_add_benchmarks(scale_benchmarks SOURCES reports_benchmark.cpp LIBRARIES assay_harness)
_assay_own_target(scale_benchmarks)
target_include_directories(scale_benchmarks PRIVATE "${PROJECT_SOURCE_DIR}/harness/src")

add_custom_target(
  bench-scale
  COMMAND Assay::cli benchmark -B "${CMAKE_BINARY_DIR}" --no-build --suite scale_benchmarks
          --repetitions 3
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/page.sh" $<TARGET_FILE:Assay::cli>
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/unchanged.sh" "${CMAKE_BINARY_DIR}/stage"
          "${CMAKE_CURRENT_BINARY_DIR}/unchanged"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/starting.sh" "${CMAKE_BINARY_DIR}/stage"
          "${CMAKE_CURRENT_BINARY_DIR}/starting"
  USES_TERMINAL VERBATIM)
add_dependencies(bench-scale scale_benchmarks assay_stage)
