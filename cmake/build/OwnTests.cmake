# How Assay declares its own tests. A user's build has none of them.

if(ASSAY_OWN_TESTS)
  enable_testing()
endif()

# Compile settings for a test executable. Test code is slow to optimise and gains nothing from it.
function(_assay_own_test target)
  _assay_own_target(${target})
  target_compile_options(${target} PRIVATE -O0)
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
    _assay_own_test(${name}_tests)
    target_include_directories(${name}_tests PRIVATE src "${PROJECT_SOURCE_DIR}/modules/base/tests")
  endif()
  if(properties)
    assay_add_property_tests(${name}_properties SOURCES ${properties} LIBRARIES assay_${name}
                             ${ARGN})
    _assay_own_test(${name}_properties)
    target_include_directories(${name}_properties PRIVATE src)
  endif()
endfunction()

# Adds each folder that matches one of the patterns and has a CMakeLists.txt.
function(_assay_add_subdirectories)
  foreach(pattern IN LISTS ARGN)
    file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
         ${pattern}/CMakeLists.txt)
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()
