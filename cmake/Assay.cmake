# The functions that a project calls to declare its tests; docs/cmake.md is their manual. CMake only
# declares: it writes down what it was told, and the assay binary does the rest.
#
# A project may make thousands of declarations, and a CMake function call costs as much as ten
# commands. So the work for each is kept to what it was given.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22...4.4)

set(ASSAY_CTEST_GROUPING case CACHE STRING "What one CTest test is: a case, or a whole executable")
set_property(CACHE ASSAY_CTEST_GROUPING PROPERTY STRINGS case executable)

foreach(_assay_part IN ITEMS Arguments Keywords Records Project GTest Adapter Declare Tests Discover
                             Programs Folders Finish)
  include("${CMAKE_CURRENT_LIST_DIR}/functions/${_assay_part}.cmake")
endforeach()
foreach(_assay_part IN ITEMS Benchmarks Changed FaultHooks Instrumented)
  include("${CMAKE_CURRENT_LIST_DIR}/features/${_assay_part}.cmake")
endforeach()

# Deferred twice, so that it also follows the project's own deferred calls, which may declare tests.
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL cmake_language DEFER CALL _assay_finish)
