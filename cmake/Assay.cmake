# The functions that a project calls to declare its tests; docs/cmake.md is their manual. CMake only
# declares: it writes down what it was told, and the assay binary does the rest.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25...4.4)

set(ASSAY_CTEST_GROUPING case CACHE STRING "What one CTest test is: a case, or a whole executable")
set_property(CACHE ASSAY_CTEST_GROUPING PROPERTY STRINGS case executable)

foreach(_assay_part IN ITEMS Arguments Records Adapter Declare Tests Programs Folders Finish)
  include("${CMAKE_CURRENT_LIST_DIR}/functions/${_assay_part}.cmake")
endforeach()

file(GLOB _assay_features "${CMAKE_CURRENT_LIST_DIR}/features/*.cmake")
foreach(_assay_part IN LISTS _assay_features)
  include("${_assay_part}")
endforeach()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _assay_finish)
