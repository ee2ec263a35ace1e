# Google Benchmark executables, as tests and as measurements; docs/benchmarks.md is their manual.

function(assay_add_benchmarks name)
  _assay_parse("" "" "SOURCES;LIBRARIES")
  _assay_add_executable(${name})
  if(NOT TARGET benchmark::benchmark_main)
    find_package(benchmark QUIET)
  endif()
  if(NOT TARGET benchmark::benchmark_main)
    message(FATAL_ERROR "${caller}: Google Benchmark was not found. Install it (libbenchmark-dev on "
                        "Debian), or add it to the project before this call.")
  endif()
  target_link_libraries(${name} PRIVATE benchmark::benchmark_main)
  _assay_declare(id ${name} benchmark benchmark)
  set_property(GLOBAL APPEND PROPERTY _ASSAY_BENCHMARKS ${name})
endfunction()

function(_assay_add_benchmark_targets)
  get_property(benchmarks GLOBAL PROPERTY _ASSAY_BENCHMARKS)
  if(NOT benchmarks)
    return()
  endif()
  # These do not wait for the tests, which are slow to compile in the builds that are measured.
  _assay_add_target(run-benchmarks benchmark)
  _assay_add_target(save-benchmark-baseline benchmark --save-baseline)
  add_dependencies(assay-run-benchmarks ${benchmarks})
  add_dependencies(assay-save-benchmark-baseline ${benchmarks})
endfunction()
