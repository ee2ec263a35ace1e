# One source, built with and without the hooks; compare.sh sets the two side by side.
find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  return()
endif()

foreach(variant IN ITEMS plain hooked)
  add_executable(faults_cost_${variant} EXCLUDE_FROM_ALL cost.cpp)
  _assay_own_target(faults_cost_${variant})
  target_link_libraries(faults_cost_${variant} PRIVATE benchmark::benchmark_main)
endforeach()
assay_enable_fault_hooks(faults_cost_hooked)

add_custom_target(
  bench-faults
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" $<TARGET_FILE:faults_cost_plain>
          $<TARGET_FILE:faults_cost_hooked>
  USES_TERMINAL VERBATIM)
