# What cmake/Assay.cmake needs to know about the project that it runs in. This file is shared by
# Assay's source tree and its installed package.

option(ASSAY_SUPERVISE "Run tests through Assay; OFF falls back to gtest_discover_tests" ON)

# _assay_decide_supervision(<result> [<the caller's own reason against it>])
# Sets <result> to whether Assay can supervise tests in this build. Where it cannot, the global
# property _ASSAY_UNSUPERVISED holds the reason, and only Assay::seams can be built.
function(_assay_decide_supervision result)
  set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  set(reason "")
  if(NOT ASSAY_SUPERVISE)
    set(reason "ASSAY_SUPERVISE is OFF")
  elseif(NOT CMAKE_SYSTEM_NAME MATCHES "^(Linux|Windows|Darwin)$")
    set(reason "this build is for ${CMAKE_SYSTEM_NAME}, not Linux, Windows or macOS")
  elseif(CMAKE_CROSSCOMPILING AND CMAKE_CXX_BYTE_ORDER STREQUAL "BIG_ENDIAN")
    set(reason "this build is for a big-endian processor, whose tests the host cannot read")
  elseif(compiler MATCHES "^(GNU ([0-9]|10)|Clang ([0-9]|1[0-3])|AppleClang ([0-9]|1[0-4])|MSVC 19\\.[0-2]?[0-9])\\.")
    set(reason "the compiler is ${compiler}, and Assay needs GCC 11, Clang 14, Xcode 15 or MSVC 2022, or newer")
  else()
    set(reason "${ARGN}")
  endif()
  set_property(GLOBAL PROPERTY _ASSAY_UNSUPERVISED "${reason}")
  string(COMPARE EQUAL "${reason}" "" supervised)
  set(${result} ${supervised} PARENT_SCOPE)
endfunction()

# Makes Assay::cli the program <file>.
function(_assay_import_binary file)
  add_executable(Assay::cli IMPORTED GLOBAL)
  set_target_properties(Assay::cli PROPERTIES IMPORTED_LOCATION "${file}" CROSSCOMPILING_EMULATOR "")
endfunction()

# Production code links Assay::seams, so a build with no other part of Assay compiles it from the
# sources in <folder>. The name is an imported target's, which a library that is exported may link.
function(_assay_add_lone_seams folder headers)
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    return()
  endif()
  add_library(assay_seams STATIC EXCLUDE_FROM_ALL "${folder}/file_system.cpp" "${folder}/system_info.cpp")
  target_include_directories(assay_seams SYSTEM PUBLIC "${headers}")
  target_compile_features(assay_seams PUBLIC cxx_std_17)
  target_compile_options(assay_seams PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-w;-fexceptions>")
  set_target_properties(assay_seams PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF
                                               CXX_SCAN_FOR_MODULES OFF FOLDER Assay)
  add_library(Assay::seams INTERFACE IMPORTED GLOBAL)
  target_link_libraries(Assay::seams INTERFACE assay_seams)
endfunction()

# A new <target> starts with the user's link_libraries(), whose options would come after its own and
# win. This gives it their options now, and nothing else of theirs but the link. It sets `folders` and
# `definitions` to generator expressions for their headers and macros.
function(_assay_take_inherited_options target)
  get_property(inherited TARGET ${target} PROPERTY LINK_LIBRARIES)
  set(kept "")
  set(usage "")
  foreach(item IN LISTS inherited)
    if(TARGET "${item}")
      string(APPEND usage "$<SEMICOLON>$<TARGET_PROPERTY:${item},INTERFACE_@>")
      set(item "$<LINK_ONLY:${item}>")
    endif()
    list(APPEND kept "${item}")
  endforeach()
  # Before 3.24, CMake heeds LINK_ONLY only in an interface.
  add_library(${target}_inherited INTERFACE IMPORTED GLOBAL)
  set_target_properties(${target} ${target}_inherited PROPERTIES INTERFACE_LINK_LIBRARIES "${kept}")
  set_target_properties(${target} PROPERTIES LINK_LIBRARIES ${target}_inherited)
  string(REPLACE @ COMPILE_OPTIONS options "${usage}")
  target_compile_options(${target} PRIVATE "${options}")
  string(REPLACE @ INCLUDE_DIRECTORIES folders "${usage}")
  string(REPLACE @ COMPILE_DEFINITIONS definitions "${usage}")
  set(folders "${folders}" PARENT_SCOPE)
  set(definitions "${definitions}" PARENT_SCOPE)
endfunction()

# The language that Assay's sources are in, whatever the project's own flags turn off.
function(_assay_use_whole_language target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /EHsc /utf-8 /bigobj /Zc:preprocessor)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE -fexceptions $<$<PLATFORM_ID:Windows>:-Wa,-mbig-obj>)
  endif()
endfunction()

# For a target of ours in a user's build. It keeps their flags, since some change the ABI (-stdlib,
# sanitizers, _GLIBCXX_DEBUG), and overrides those that would break it, slow it or report on it.
function(_assay_shield_from_host target)
  if(MSVC)
    # The level of optimisation stays: /O2 cannot go with the /RTC1 of a debug build.
    target_compile_options(${target} PRIVATE /w /fp:precise /GL-)
  else()
    # Our copy of an inline function may serve the user's objects, which may have no RTTI to check.
    target_compile_options(${target} PRIVATE -fno-sanitize=vptr)
    target_compile_options(
      ${target} PRIVATE -w -O1 -g0 -fno-fast-math -fno-lto -fvisibility=default -fasynchronous-unwind-tables
                        "$<$<COMPILE_LANGUAGE:CXX>:-std=gnu++20;-fchar8_t;-fthreadsafe-statics>"
                        "$<$<CXX_COMPILER_ID:GNU>:-fno-single-precision-constant>")
  endif()
  set_property(TARGET ${target} PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
               "$<BUILD_INTERFACE:$<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>>")
  set_target_properties(${target} PROPERTIES AUTOMOC OFF AUTOUIC OFF AUTORCC OFF
                                             INTERPROCEDURAL_OPTIMIZATION OFF FOLDER Assay)
  foreach(tool IN ITEMS CLANG_TIDY CPPCHECK CPPLINT INCLUDE_WHAT_YOU_USE)
    set_target_properties(${target} PROPERTIES C_${tool} "" CXX_${tool} "")
  endforeach()
  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL "EXECUTABLE" AND NOT ASSAY_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# Sets <result> to a link item with which only a program that calls <library> loads it, and which a
# -static link takes from the archive. It is one word, as CMake reorders several. A library outside
# the system's folders stays a path, as it needs its run path more.
function(_assay_as_needed result library)
  cmake_path(GET library PARENT_PATH folder)
  if(folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES AND library MATCHES "/lib([^/]+)\\.so$")
    set(library "-Wl,--push-state,--as-needed,-l${CMAKE_MATCH_1},--pop-state")
  endif()
  set(${result} "${library}" PARENT_SCOPE)
endfunction()
