# The libraries that Assay is built on, each as a target named assay_dep_<name>.
#
# An installed copy is used where there is one, else a pinned release is downloaded. Neither way
# runs the library's own CMake code, so its usual target names stay free for the user's copy. What
# is linked into users' programs is renamed, so that two versions can live in one executable.

include(FetchContent)

# _assay_dependency(<name> HEADER <file> [LIBRARY <name>] URL <archive> SHA256 <hash>)
# Makes assay_dep_<name> from an installed copy, or else downloads the release and sets `source` to
# its folder for the caller to finish the target. FETCHCONTENT_SOURCE_DIR_ASSAY_<NAME> names a
# folder to use in place of both.
function(_assay_dependency name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;LIBRARY;URL;SHA256" "")
  string(TOUPPER "ASSAY_${name}" key)
  add_library(assay_dep_${name} INTERFACE)
  set(source "" PARENT_SCOPE)

  if(FETCHCONTENT_SOURCE_DIR_${key})
    # It is taken from there.
  elseif(CMAKE_CROSSCOMPILING AND NOT arg_LIBRARY)
    _assay_borrow_host_headers(folder ${key} ${arg_HEADER})
    if(folder)
      _assay_dependency_headers(${name} "${folder}")
      return()
    endif()
  elseif(CMAKE_SYSROOT OR NOT CMAKE_CROSSCOMPILING) # Else a search might find the host's library.
    find_path(${key}_INCLUDE ${arg_HEADER})
    if(arg_LIBRARY)
      find_library(${key}_LIBRARY ${arg_LIBRARY})
    endif()
    mark_as_advanced(${key}_INCLUDE ${key}_LIBRARY)
    if(${key}_INCLUDE AND (${key}_LIBRARY OR NOT arg_LIBRARY))
      _assay_dependency_headers(${name} "${${key}_INCLUDE}")
      if(arg_LIBRARY)
        _assay_as_needed(item "${${key}_LIBRARY}")
        target_link_libraries(assay_dep_${name} INTERFACE "$<BUILD_INTERFACE:${item}>")
      endif()
      return()
    endif()
  endif()
  if(NOT FETCHCONTENT_SOURCE_DIR_${key})
    message(STATUS "Assay: <${arg_HEADER}> is not installed; downloading ${arg_URL}")
  endif()

  FetchContent_Declare(assay_${name} URL ${arg_URL} URL_HASH SHA256=${arg_SHA256}
                       SOURCE_SUBDIR no-cmake-code)
  FetchContent_MakeAvailable(assay_${name})
  set(source "${assay_${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

function(_assay_dependency_headers name folder)
  target_include_directories(assay_dep_${name} SYSTEM INTERFACE "$<BUILD_INTERFACE:${folder}>")
endfunction()

# _assay_header_dependency(<name> INCLUDE <folder in the release> [NAMESPACE <to rename>] ...)
function(_assay_header_dependency name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "INCLUDE;NAMESPACE" "")
  _assay_dependency(${name} ${arg_UNPARSED_ARGUMENTS})
  if(source)
    _assay_dependency_headers(${name} "${source}/${arg_INCLUDE}")
  endif()
  if(arg_NAMESPACE)
    target_compile_definitions(assay_dep_${name} INTERFACE ${arg_NAMESPACE}=assay_${arg_NAMESPACE})
  endif()
endfunction()

# Builds a downloaded library's sources as assay_built_<name>, behind assay_dep_<name>.
function(_assay_build_dependency name)
  add_library(assay_built_${name} STATIC ${ARGN})
  _assay_shield_from_host(assay_built_${name})
  target_compile_options(assay_built_${name} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O2>)
  set_target_properties(assay_built_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  target_link_libraries(assay_dep_${name} INTERFACE assay_built_${name})
endfunction()

_assay_header_dependency(
  fmt HEADER fmt/core.h INCLUDE include NAMESPACE fmt
  URL https://github.com/fmtlib/fmt/archive/refs/tags/9.1.0.tar.gz
  SHA256 5dea48d1fcddc3ec571ce2058e13910a0d4a6bab4cc09a809d8b1dd1c88ae6f2)
# From fmt 12.2 on, <fmt/core.h> has fmt::format only with this.
target_compile_definitions(assay_dep_fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
_assay_header_dependency(
  json HEADER nlohmann/json.hpp INCLUDE include NAMESPACE nlohmann
  URL https://github.com/nlohmann/json/releases/download/v3.11.2/json.tar.xz
  SHA256 8c4b26bf4b422252e13f332bc5e388ec0ab5c3443d24399acb675e68278d341f)
_assay_header_dependency(
  dtl HEADER dtl/dtl.hpp INCLUDE . NAMESPACE dtl
  URL https://github.com/cubicdaiya/dtl/archive/refs/tags/v1.20.tar.gz
  SHA256 579f81bca88f4b9760a59d99c5a95bd8dd5dc2f20f33f1f9b5f64cb08979f54d)
if(ASSAY_TARGET_BINARY)
  _assay_header_dependency(
    cli11 HEADER CLI/CLI.hpp INCLUDE include
    URL https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.1.2.tar.gz
    SHA256 26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb)

  _assay_dependency(
    pugixml HEADER pugixml.hpp LIBRARY pugixml
    URL https://github.com/zeux/pugixml/releases/download/v1.13/pugixml-1.13.tar.gz
    SHA256 40c0b3914ec131485640fa57e55bf1136446026b41db91c1bef678186a12abbe)
  if(source)
    _assay_dependency_headers(pugixml "${source}/src")
    _assay_build_dependency(pugixml "${source}/src/pugixml.cpp")
    _assay_use_whole_language(assay_built_pugixml)
  endif()
endif()

_assay_dependency(
  pcre2 HEADER pcre2.h LIBRARY pcre2-8
  URL https://github.com/PCRE2Project/pcre2/releases/download/pcre2-10.42/pcre2-10.42.tar.bz2
  SHA256 8d36cd8cb6ea2a4c2bb358ff6411b0c788633a2a45dabbf1aeb4b701d1b5e840)
if(source)
  enable_language(C)
  include("${CMAKE_CURRENT_LIST_DIR}/Pcre2.cmake")
  _assay_build_pcre2("${source}")
endif()

# The HTTP fake is optional: nothing is downloaded for it unless it is asked for.
if(CMAKE_SYSROOT OR NOT CMAKE_CROSSCOMPILING)
  find_path(ASSAY_HTTPLIB_INCLUDE httplib.h)
  find_library(ASSAY_HTTPLIB_LIBRARY cpp-httplib)
endif()
mark_as_advanced(ASSAY_HTTPLIB_INCLUDE ASSAY_HTTPLIB_LIBRARY)
set(has_httplib OFF)
if(ASSAY_HTTPLIB_INCLUDE AND ASSAY_HTTPLIB_LIBRARY)
  set(has_httplib ON)
endif()
option(ASSAY_HTTP "Provide the HTTP fake, which needs cpp-httplib" ${has_httplib})
if(ASSAY_HTTP)
  _assay_dependency(
    httplib HEADER httplib.h LIBRARY cpp-httplib
    URL https://github.com/yhirose/cpp-httplib/archive/refs/tags/v0.11.4.zip
    SHA256 9d884bee50ded17de3a51d673bb9c2d7d11f101c595b0891830ba9d02e0cc368)
  if(source)
    _assay_dependency_headers(httplib "${source}")
    target_compile_definitions(assay_dep_httplib INTERFACE $<BUILD_INTERFACE:httplib=assay_httplib>)
  elseif(ASSAY_HTTPLIB_LIBRARY)
    # A compiled copy's classes have the layout that these switches gave them.
    find_package(PkgConfig REQUIRED QUIET)
    pkg_check_modules(ASSAY_HTTPLIB_PC REQUIRED QUIET cpp-httplib)
    target_compile_options(assay_dep_httplib
                           INTERFACE "$<BUILD_INTERFACE:${ASSAY_HTTPLIB_PC_CFLAGS_OTHER}>")
  endif()
endif()
