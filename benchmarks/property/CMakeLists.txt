# Properties against RapidCheck: docs/performance/properties.md.
find_package(rapidcheck QUIET)
find_package(benchmark QUIET)
if(NOT rapidcheck_FOUND OR NOT benchmark_FOUND)
  add_custom_target(
    bench-property
    COMMAND ${CMAKE_COMMAND} -E echo "This needs librapidcheck-dev and libbenchmark-dev."
    COMMAND ${CMAKE_COMMAND} -E false)
  return()
endif()

foreach(name IN ITEMS shrinking everyday finding claims speed)
  add_executable(property_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  _assay_own_target(property_${name})
  target_link_libraries(property_${name} PRIVATE assay_property rapidcheck)
endforeach()
target_sources(property_claims PRIVATE claims_tuning.cpp claims_tuning_second.cpp claims_pruning.cpp
                                       claims_pruning_second.cpp claims_unseen.cpp)
target_sources(property_everyday PRIVATE everyday_pruning.cpp everyday_unseen.cpp)
# These count, and measure no time.
target_compile_options(property_everyday PRIVATE -O0)
target_compile_options(property_claims PRIVATE -O0)
target_include_directories(property_shrinking PRIVATE "${PROJECT_SOURCE_DIR}/modules/property/tests")
target_link_libraries(property_speed PRIVATE Assay::assay assay_main benchmark::benchmark)
set_property(GLOBAL APPEND PROPERTY _ASSAY_HOOKED property_speed)

set(includes "$<TARGET_PROPERTY:property_speed,INCLUDE_DIRECTORIES>")
add_custom_target(
  bench-property
  COMMAND property_shrinking
  COMMAND property_everyday
  COMMAND property_finding
  COMMAND property_claims
  COMMAND property_speed
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compiling.sh" "${CMAKE_CXX_COMPILER}"
          "-I$<JOIN:${includes},;-I>"
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/starting.sh" "${PROJECT_BINARY_DIR}/stage"
          "${CMAKE_CURRENT_BINARY_DIR}/work"
  COMMAND_EXPAND_LISTS VERBATIM USES_TERMINAL)
add_dependencies(bench-property assay_stage)
