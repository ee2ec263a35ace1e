cmake_minimum_required(VERSION 3.25...4.4)
project(
  Assay
  VERSION 0.1.0
  DESCRIPTION "The test harness for C++ projects on CMake and GoogleTest"
  LANGUAGES CXX)

include(cmake/build/Dependencies.cmake)
include(cmake/build/Module.cmake)
include(cmake/Assay.cmake)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build Assay's own tests" ON)
  set(ASSAY_OWN_TESTS ${BUILD_TESTING})
endif()
if(ASSAY_OWN_TESTS)
  enable_testing()
endif()

# Each module may use only those before it.
foreach(module IN ITEMS base system outcome supervisor trial snapshot property program fakes faults
                        gtest)
  add_subdirectory(modules/${module})
endforeach()
add_subdirectory(harness)
