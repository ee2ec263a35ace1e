# What a cross build takes from its host: the assay binary that builds, schedules and rewrites, and the
# libraries that are nothing but headers.

set(ASSAY_TARGET_BINARY ON)
if(NOT CMAKE_CROSSCOMPILING)
  return()
endif()
unset(ASSAY_TARGET_BINARY)

# Only the binary needs pugixml, so whoever names its sources wants one.
set(wanted OFF)
if(ASSAY_INSTALL OR FETCHCONTENT_SOURCE_DIR_ASSAY_PUGIXML)
  set(wanted ON)
endif()
option(ASSAY_TARGET_BINARY "Also declare assay_cli, the assay binary for the target system" ${wanted})
set(ASSAY_HOST_BINARY "" CACHE FILEPATH "An assay binary of this version for the host; else one is built")
set(ASSAY_HOST_OPTIONS "" CACHE STRING "CMake options for the build of the host's assay binary")

# Sets <result> to a folder that has the host's copy of just the library with <header>, or to nothing.
# The host's whole folder of headers would hide the target's C library.
function(_assay_borrow_host_headers result key header)
  find_path(${key}_INCLUDE ${header} PATHS /usr/local/include /usr/include /opt/homebrew/include
            CMAKE_FIND_ROOT_PATH_BOTH)
  mark_as_advanced(${key}_INCLUDE)
  set(folder "")
  if(${key}_INCLUDE)
    set(folder "${PROJECT_BINARY_DIR}/host-headers")
    cmake_path(GET header PARENT_PATH library)
    file(COPY "${${key}_INCLUDE}/${library}/" DESTINATION "${folder}/${library}" NO_SOURCE_PERMISSIONS)
  endif()
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# Makes Assay::cli the host's binary, which a build of its own makes with the host's usual compiler.
function(_assay_add_host_binary)
  if(ASSAY_HOST_BINARY)
    _assay_import_binary("${ASSAY_HOST_BINARY}")
    return()
  endif()
  set(folder "${PROJECT_BINARY_DIR}/host")
  set(binary "${folder}/bin/assay")
  if(CMAKE_HOST_WIN32)
    string(APPEND binary .exe)
  endif()
  set(options -DBUILD_TESTING=OFF -DASSAY_INSTALL=OFF -DASSAY_HTTP=OFF -DCMAKE_BUILD_TYPE=Release
              "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=${folder}/bin" -G "${CMAKE_GENERATOR}")
  get_cmake_property(variables VARIABLES)
  list(FILTER variables INCLUDE REGEX
       "^(FETCHCONTENT_(SOURCE_DIR_ASSAY_.+|FULLY_DISCONNECTED)|CMAKE_(MAKE_PROGRAM|CXX_COMPILER_LAUNCHER))$")
  foreach(variable IN LISTS variables)
    string(REPLACE ";" "$<SEMICOLON>" value "${${variable}}")
    list(APPEND options "-D${variable}=${value}")
  endforeach()
  # An SDK's script sets these for the target.
  set(clean CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE CMAKE_PREFIX_PATH)
  list(TRANSFORM clean PREPEND --unset=)
  _assay_glob(sources "${PROJECT_SOURCE_DIR}/modules/*pp" "${PROJECT_SOURCE_DIR}/harness/*pp")
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  add_custom_command(
    OUTPUT "${binary}"
    COMMAND "${CMAKE_COMMAND}" -E env ${clean} "${CMAKE_COMMAND}" -S "${PROJECT_SOURCE_DIR}" -B "${folder}"
            --log-level=WARNING ${options} ${ASSAY_HOST_OPTIONS}
    COMMAND "${CMAKE_COMMAND}" --build "${folder}" --config Release --target assay_cli --parallel ${cores}
    COMMAND "${CMAKE_COMMAND}" -E touch_nocreate "${binary}"
    DEPENDS ${sources}
    COMMENT "Building the assay binary for the host"
    VERBATIM)
  add_custom_target(assay_host_binary DEPENDS "${binary}")
  set_target_properties(assay_host_binary PROPERTIES FOLDER Assay)
  _assay_import_binary("${binary}")
  add_dependencies(Assay::cli assay_host_binary)
endfunction()
