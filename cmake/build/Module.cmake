# How Assay declares its own libraries and their tests.

function(_assay_glob result)
  if(PROJECT_IS_TOP_LEVEL)
    set(watch CONFIGURE_DEPENDS)
  endif()
  file(GLOB_RECURSE files ${watch} ${ARGN})
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

# Compile settings for every target of Assay's own.
function(_assay_own_target target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:assay_dep_fmt>)
endfunction()

# _assay_module(<name> [USES <module>...] [DEPENDENCIES <library>...])
# Makes assay_<name> from this folder's src/ and include/.
function(_assay_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;DEPENDENCIES")
  _assay_glob(sources src/*.cpp)
  if(NOT sources)
    add_library(assay_${name} INTERFACE)
    return()
  endif()
  add_library(assay_${name} STATIC ${sources})
  _assay_own_target(assay_${name})
  target_include_directories(assay_${name}
                             PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  list(TRANSFORM arg_USES PREPEND assay_)
  list(TRANSFORM arg_DEPENDENCIES PREPEND assay_dep_)
  target_link_libraries(assay_${name} PUBLIC ${arg_USES} PRIVATE ${arg_DEPENDENCIES})
endfunction()

# _assay_module_tests(<name> [<keyword of assay_add_unit_tests>...])
# Declares this folder's tests/*_test.cpp as <name>_tests, and tests/*_properties.cpp as
# <name>_properties. Tests may include the folder's src/.
function(_assay_module_tests name)
  if(NOT ASSAY_OWN_TESTS)
    return()
  endif()
  _assay_glob(tests tests/*_test.cpp)
  _assay_glob(properties tests/*_properties.cpp)
  if(tests)
    assay_add_unit_tests(${name}_tests SOURCES ${tests} LIBRARIES assay_${name} ${ARGN})
    _assay_own_target(${name}_tests)
    target_include_directories(${name}_tests PRIVATE src)
  endif()
  if(properties)
    assay_add_property_tests(${name}_properties SOURCES ${properties} LIBRARIES assay_${name}
                             ${ARGN})
    _assay_own_target(${name}_properties)
    target_include_directories(${name}_properties PRIVATE src)
  endif()
endfunction()
