# The side of an instrumented build that is CMake's. The assay binary configures such a build from the
# user's cache, and adds these entries; harness/src/instrumented/instrumented_build.hpp describes them.
#
#   _ASSAY_INSTRUMENTED                      its name
#   _ASSAY_INSTRUMENT_<part>                 for PROJECT, FRAMEWORK, LINK, SHARED_LINK, PROGRAM_LINK
#                                            and TEST_LINK: a list of options
#   _ASSAY_INSTRUMENT_<part>_LIBRARIES       for PROGRAM and TEST: a list of targets

# Moves what <target> would write outside this build, where the user's own build has its files, inside.
function(_assay_keep_output_inside target)
  foreach(kind IN ITEMS RUNTIME LIBRARY ARCHIVE PDB)
    foreach(configuration IN ITEMS "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
      string(JOIN _ property ${kind}_OUTPUT_DIRECTORY ${configuration})
      string(TOUPPER ${property} property)
      get_property(folder TARGET ${target} PROPERTY ${property})
      if(NOT "${folder}" STREQUAL "")
        get_property(base TARGET ${target} PROPERTY BINARY_DIR)
        _assay_folder_inside(moved "${folder}" "${base}")
        set_property(TARGET ${target} PROPERTY ${property} "${moved}")
      endif()
    endforeach()
  endforeach()
endfunction()

# Sets <result> to <folder>, or to a stand-in for it if that is not surely in this build.
function(_assay_folder_inside result folder base)
  set(${result} "${folder}" PARENT_SCOPE)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${base}" NORMALIZE OUTPUT_VARIABLE whole)
  cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${whole}" NORMALIZE is_inside)
  string(FIND "${folder}" "${CMAKE_BINARY_DIR}" names_build)
  if(NOT is_inside OR (folder MATCHES "^\\$<[^:>]*:" AND names_build EQUAL -1))
    string(MD5 hash "${whole}")
    set(${result} "${CMAKE_BINARY_DIR}/.assay/moved/${hash}" PARENT_SCOPE)
  endif()
endfunction()

# Options that come from a library are placed after a target's own, and the last library's last.
function(_assay_add_instrument_library name compile link libraries)
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  list(TRANSFORM compile REPLACE ".+" "$<$<COMPILE_LANGUAGE:C,CXX>:\\0>")
  set_target_properties(
    ${name} PROPERTIES INTERFACE_COMPILE_OPTIONS "${compile}" INTERFACE_LINK_OPTIONS "${link}"
                       INTERFACE_LINK_LIBRARIES "${libraries}")
endfunction()

# Comes last, so that nothing in the project overrules it.
function(_assay_instrument suites)
  if(NOT _ASSAY_INSTRUMENTED)
    return()
  endif()
  foreach(part IN ITEMS PROGRAM TEST)
    foreach(library IN LISTS _ASSAY_INSTRUMENT_${part}_LIBRARIES)
      if(NOT TARGET ${library})
        message(FATAL_ERROR "assay ${_ASSAY_INSTRUMENTED} needs ${library}, which Assay does not have "
                            "for ${CMAKE_CXX_COMPILER_ID} on ${CMAKE_SYSTEM_NAME}.")
      endif()
    endforeach()
    list(TRANSFORM _ASSAY_INSTRUMENT_${part}_LIBRARIES REPLACE ".+" "$<LINK_ONLY:\\0>"
         OUTPUT_VARIABLE libraries)
    _assay_add_instrument_library(assay_instrument_${part} "" "${_ASSAY_INSTRUMENT_${part}_LINK}"
                                  "${libraries}")
  endforeach()
  _assay_add_instrument_library(assay_instrument_PROJECT "${_ASSAY_INSTRUMENT_PROJECT}"
                                "${_ASSAY_INSTRUMENT_LINK}" "")
  _assay_add_instrument_library(assay_instrument_SHARED "" "${_ASSAY_INSTRUMENT_SHARED_LINK}" "")
  # Instrumented code takes several times the memory.
  foreach(id IN LISTS suites)
    _assay_record(${id} memory_limit 0)
  endforeach()

  _assay_record(@project compiler "${CMAKE_CXX_COMPILER}")
  _assay_record(@project compiler_id "${CMAKE_CXX_COMPILER_ID}")
  _assay_record(@project compiler_version "${CMAKE_CXX_COMPILER_VERSION}")

  get_property(tests GLOBAL PROPERTY _ASSAY_HOOKED)
  _assay_all_folders(folders)
  foreach(folder IN LISTS folders)
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    foreach(variable IN ITEMS EXECUTABLE LIBRARY)
      get_directory_property(${variable}_path DIRECTORY "${folder}" DEFINITION ${variable}_OUTPUT_PATH)
    endforeach()
    foreach(target IN LISTS targets)
      _assay_instrument_target(${target})
    endforeach()
  endforeach()
endfunction()

# Tells the assay binary which objects <target> has, and which targets are built with it.
function(_assay_record_objects target)
  get_target_property(folder ${target} BINARY_DIR)
  _assay_record(@project instrumented_target ${target})
  _assay_record(@project instrumented_folder "${folder}")
  _assay_record(@project instrumented_object "$<TARGET_OBJECTS:${target}>")
  _assay_linked_targets(needs ${target})
  get_property(more TARGET ${target} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  _assay_keep_visible(more)
  foreach(need IN LISTS needs more)
    get_target_property(name ${need} NAME)
    _assay_record(@project instrumented_need ${name})
  endforeach()
endfunction()

# Uses the caller's `tests`, and the older variables for output folders that it has read.
function(_assay_instrument_target target)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(UTILITY|INTERFACE_LIBRARY)$")
    return()
  endif()
  foreach(kind IN ITEMS RUNTIME LIBRARY ARCHIVE)
    get_property(is_set TARGET ${target} PROPERTY ${kind}_OUTPUT_DIRECTORY SET)
    if(NOT is_set AND kind STREQUAL "RUNTIME" AND EXECUTABLE_path)
      set_property(TARGET ${target} PROPERTY ${kind}_OUTPUT_DIRECTORY "${EXECUTABLE_path}")
    elseif(NOT is_set AND NOT kind STREQUAL "RUNTIME" AND LIBRARY_path)
      set_property(TARGET ${target} PROPERTY ${kind}_OUTPUT_DIRECTORY "${LIBRARY_path}")
    endif()
  endforeach()
  _assay_keep_output_inside(${target})

  get_target_property(folder ${target} FOLDER)
  get_property(own GLOBAL PROPERTY _ASSAY_EXPORTED_TARGETS)
  if(folder STREQUAL "Assay" OR target IN_LIST own OR
     target MATCHES "^((gtest|gmock)(_main)?|assay_(gtest|hooks|main))$")
    list(TRANSFORM _ASSAY_INSTRUMENT_FRAMEWORK REPLACE ".+" "$<$<COMPILE_LANGUAGE:C,CXX>:\\0>"
         OUTPUT_VARIABLE options)
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS "${options}")
    return()
  endif()
  _assay_record_objects(${target})
  set(parts PROJECT)
  if(target IN_LIST tests)
    list(APPEND parts TEST)
  endif()
  if(type STREQUAL "EXECUTABLE")
    list(APPEND parts PROGRAM)
  elseif(type MATCHES "^(SHARED|MODULE)_")
    list(APPEND parts SHARED)
  endif()
  list(TRANSFORM parts PREPEND assay_instrument_)
  # The property, since it is no part of the target's interface, and so of no export.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${parts})
endfunction()
