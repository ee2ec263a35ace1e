cmake_minimum_required(VERSION 3.22...4.4)

# A project and its subproject may both bring Assay. The first copy serves both.
get_property(assay_loaded GLOBAL PROPERTY _ASSAY_LOADED)
if(assay_loaded)
  return()
endif()
set_property(GLOBAL PROPERTY _ASSAY_LOADED TRUE)

if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel")
else()
  # Ahead of project(), which may be what enables C++ for a project in C: were it examined under a
  # -static that C was not, CMake would add C's -lgcc_s to the project's static links.
  include(cmake/build/Guest.cmake)
  _assay_filter_inherited_settings()
endif()

project(
  Assay
  VERSION 0.1.0
  DESCRIPTION "The test harness for C++ projects on CMake and GoogleTest"
  LANGUAGES CXX)

include(cmake/build/Host.cmake)
set_property(GLOBAL PROPERTY _ASSAY_GTEST_MODULE_DIR "${PROJECT_SOURCE_DIR}/modules/gtest")
_assay_decide_supervision(supervised)
include(cmake/Assay.cmake)
if(NOT supervised AND PROJECT_IS_TOP_LEVEL)
  get_property(reason GLOBAL PROPERTY _ASSAY_UNSUPERVISED)
  message(FATAL_ERROR "Assay cannot be built here: ${reason}.")
elseif(NOT supervised)
  set(seams "${PROJECT_SOURCE_DIR}/modules/fakes/seams")
  _assay_add_lone_seams("${seams}/src" "${seams}/include")
  return()
endif()

include(cmake/build/Settings.cmake)
include(cmake/build/Module.cmake)
include(cmake/build/Cross.cmake)
include(cmake/build/Dependencies.cmake)
include(cmake/build/OwnTests.cmake)

# Ninja starts what is declared first, and the binary takes longest to compile.
if(ASSAY_TARGET_BINARY)
  add_subdirectory(harness)
endif()
# Each module may use only those before it.
foreach(module IN ITEMS base system outcome supervisor trial snapshot property fuzz interleave
                        program fakes faults gtest)
  add_subdirectory(modules/${module})
endforeach()
if(CMAKE_CROSSCOMPILING)
  _assay_add_host_binary()
else()
  _assay_export(assay_cli cli)
endif()

if(ASSAY_INSTALL)
  include(cmake/build/Install.cmake)
endif()
if(ASSAY_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/build/Package.cmake)
endif()
if(ASSAY_OWN_TESTS)
  add_subdirectory(integration)
  option(ASSAY_BENCHMARKS "Declare Assay's own benchmarks and fuzzers" OFF)
  if(ASSAY_BENCHMARKS)
    _assay_add_subdirectories(benchmarks fuzz)
  endif()
endif()
