# What `cmake --install` and CPack lay out. Every path in the package is relative to the prefix, so
# the prefix can be moved.

include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Assay")
set(gtest_module_dir "${CMAKE_INSTALL_DATADIR}/assay/gtest")
set(seams_dir "${CMAKE_INSTALL_DATADIR}/assay/seams")

# The modules are static libraries, so a user's link needs their dependencies too. A downloaded one
# is installed beside them. An installed one is found again on the user's machine.
set(system_libraries "")
get_property(dependencies GLOBAL PROPERTY _ASSAY_EXPORTED_DEPENDENCIES)
list(REMOVE_DUPLICATES dependencies)
foreach(name IN LISTS dependencies)
  _assay_export(assay_dep_${name} dep_${name})
  string(TOUPPER "ASSAY_${name}_LIBRARY" library)
  if(TARGET assay_built_${name})
    _assay_export(assay_built_${name} built_${name})
  elseif(${library})
    string(REGEX REPLACE "^.*/(lib)?([^/.]+)\\.[^/]+$" "\\2" linked_as "${${library}}")
    string(APPEND system_libraries "_assay_link_system_library(${name} ${linked_as})\n")
  endif()
endforeach()

get_property(targets GLOBAL PROPERTY _ASSAY_EXPORTED_TARGETS)
install(
  TARGETS ${targets}
  EXPORT AssayTargets
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

# The headers that users include, and those that they or the GoogleTest adapter lead to.
get_property(include_folders GLOBAL PROPERTY _ASSAY_EXPORTED_HEADERS)
file(GLOB pending RELATIVE "${PROJECT_SOURCE_DIR}" modules/gtest/src/* modules/gtest/include/assay/*.hpp
     modules/gtest/include/assay/gtest/*)
set(wanted assay/fakes.hpp assay/faults.hpp assay/http.hpp assay/seams/file_system.hpp
           assay/seams/system_info.hpp)
set(installed "")
while(pending OR wanted)
  foreach(source IN LISTS pending)
    file(STRINGS "${source}" lines REGEX "^#include \"assay/")
    list(TRANSFORM lines REPLACE "^#include \"([^\"]+).*" "\\1")
    list(APPEND wanted ${lines})
  endforeach()
  set(pending "")
  foreach(header IN LISTS wanted)
    foreach(folder IN LISTS include_folders)
      if(NOT header IN_LIST installed AND EXISTS "${folder}${header}")
        list(APPEND installed "${header}")
        list(APPEND pending "${folder}${header}")
        cmake_path(GET header PARENT_PATH parent)
        install(FILES "${folder}${header}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/${parent}")
      endif()
    endforeach()
  endforeach()
  set(wanted "")
endwhile()
install(DIRECTORY modules/gtest/ DESTINATION "${gtest_module_dir}"
        PATTERN tests EXCLUDE PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY modules/fakes/seams/src/ DESTINATION "${seams_dir}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/assay")

set(cross_built_for "")
if(CMAKE_CROSSCOMPILING)
  set(cross_built_for "${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR}")
endif()
configure_package_config_file(
  cmake/build/AssayConfig.cmake.in package/AssayConfig.cmake
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS gtest_module_dir seams_dir CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_BINDIR
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
# A build for another architecture must still find the package, to fall back to
# gtest_discover_tests.
write_basic_package_version_file(package/AssayConfigVersion.cmake COMPATIBILITY SameMinorVersion
                                 ARCH_INDEPENDENT)
install(EXPORT AssayTargets NAMESPACE Assay:: DESTINATION "${package_dir}")
install(FILES cmake/build/Host.cmake "${CMAKE_CURRENT_BINARY_DIR}/package/AssayConfig.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/package/AssayConfigVersion.cmake"
        DESTINATION "${package_dir}")
install(DIRECTORY cmake/ DESTINATION "${package_dir}" USE_SOURCE_PERMISSIONS
        REGEX "/cmake/build$" EXCLUDE)
