# How Assay's own code is compiled: as the top project, or as a guest in a user's build.

option(ASSAY_INSTALL "Install Assay with this project" ${PROJECT_IS_TOP_LEVEL})
if(ASSAY_INSTALL)
  include(GNUInstallDirs)
endif()

set(ASSAY_OWN_TESTS OFF)
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build Assay's own tests" ON)
  set(ASSAY_OWN_TESTS ${BUILD_TESTING})
else()
  # The user's include_directories() could hide our headers, or those of a dependency.
  set_property(DIRECTORY PROPERTY INCLUDE_DIRECTORIES "")
endif()

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# A new <target> starts with the user's link_libraries(), whose headers could hide those of a
# dependency too. It keeps the rest of what they ask for, which may change the ABI.
function(_assay_drop_inherited_headers target)
  get_property(inherited TARGET ${target} PROPERTY LINK_LIBRARIES)
  set(kept "")
  foreach(item IN LISTS inherited)
    if(TARGET "${item}")
      target_compile_options(${target} PRIVATE "$<TARGET_PROPERTY:${item},INTERFACE_COMPILE_OPTIONS>")
      target_compile_definitions(${target} PRIVATE "$<TARGET_PROPERTY:${item},INTERFACE_COMPILE_DEFINITIONS>")
      set(item "$<LINK_ONLY:${item}>")
    endif()
    list(APPEND kept "${item}")
  endforeach()
  set_target_properties(${target} PROPERTIES LINK_LIBRARIES "${kept}" INTERFACE_LINK_LIBRARIES "${kept}")
endfunction()

# Compile settings for every C++ target of Assay's own.
function(_assay_own_target target)
  if(NOT PROJECT_IS_TOP_LEVEL)
    _assay_drop_inherited_headers(${target})
  endif()
  set_target_properties(
    ${target}
    PROPERTIES CXX_STANDARD 20
               CXX_STANDARD_REQUIRED ON
               CXX_EXTENSIONS ON
               POSITION_INDEPENDENT_CODE ON
               UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${target} PRIVATE -fexceptions -frtti -fno-semantic-interposition)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:assay_dep_fmt>)
  if(NOT PROJECT_IS_TOP_LEVEL OR CMAKE_BUILD_TYPE MATCHES "Rel")
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
  if(NOT PROJECT_IS_TOP_LEVEL)
    _assay_shield_from_host(${target})
  elseif(ASSAY_OWN_TESTS)
    # The presets make these errors. Designated initialisers leave members out on purpose.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                             -Wold-style-cast -Wno-missing-field-initializers)
  endif()
endfunction()
