# `assay interleave` against plain repeats and ThreadSanitizer: docs/performance/interleaving.md.
set(commands "")
foreach(compiler IN ITEMS g++ clang++-16)
  list(APPEND commands COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" "${PROJECT_BINARY_DIR}/stage"
       "${CMAKE_CURRENT_BINARY_DIR}/work" ${compiler})
endforeach()
add_custom_target(bench-interleave ${commands} VERBATIM USES_TERMINAL)
add_dependencies(bench-interleave assay_stage)
