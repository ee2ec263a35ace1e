# Which GoogleTest the project uses. A build has one, and Assay's adapter must be compiled against
# that very one. Nothing is searched for or downloaded for an executable that brings its own.

# Sets <result> to those that <target> links of the targets that are named like GoogleTest's.
function(_assay_linked_gtest result target)
  _assay_follow_links(linked ${target} LINK_LIBRARIES)
  list(FILTER linked INCLUDE REGEX "^(GTest::)?(gtest|GTest|gmock_main)$")
  set(${result} "${linked}" PARENT_SCOPE)
endfunction()

# Sets <result> to the project's GoogleTest target, or to nothing. Those in <linked> come first.
function(_assay_existing_gtest result linked)
  if(ASSAY_GTEST_TARGET AND NOT TARGET "${ASSAY_GTEST_TARGET}")
    message(FATAL_ERROR "ASSAY_GTEST_TARGET is \"${ASSAY_GTEST_TARGET}\", which is not a target. "
                        "Define it before the first test is declared.")
  endif()
  list(FILTER linked EXCLUDE REGEX "_main$")
  foreach(name IN LISTS ASSAY_GTEST_TARGET linked ITEMS gtest GTest::gtest GTest::GTest)
    _assay_type_of(type ${name})
    # An ExternalProject is often named gtest too.
    if(type MATCHES "_LIBRARY$")
      set(${result} ${name} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(${result} "" PARENT_SCOPE)
endfunction()

# Provides GTest::gtest and its siblings to a project that has no GoogleTest.
#
# Unlike the private dependencies, this one keeps its usual name: a declaration that the project
# made earlier must win, and a later one must not add the same targets again.
function(_assay_find_or_fetch_gtest)
  find_package(GTest 1.10 QUIET)
  if(TARGET GTest::gtest)
    return()
  endif()
  message(STATUS "Assay: GoogleTest 1.10 or newer is not installed; downloading it")
  include(FetchContent)
  set(system "")
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25)
    set(system SYSTEM)
  endif()
  FetchContent_Declare(
    googletest
    URL https://github.com/google/googletest/archive/refs/tags/v1.17.0.tar.gz
    URL_HASH SHA256=65fab701d9829d38cb77c14acdc431d2108bfdbf8979e40eb8ae567edf10b27c
    ${system})
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(INSTALL_GTEST OFF)
  set(gtest_force_shared_crt ON) # MSVC's default, and so the project's.
  FetchContent_MakeAvailable(googletest)
endfunction()

# Sets <result> to the sibling of the target <gtest> that is GoogleTest's <part>, or to nothing.
function(_assay_gtest_part result gtest part)
  string(REGEX REPLACE "gtest$" "${part}" sibling "${gtest}")
  if(sibling STREQUAL gtest OR NOT TARGET ${sibling})
    set(sibling "")
  endif()
  set(${result} "${sibling}" PARENT_SCOPE)
endfunction()

# Has <target> wait for the custom targets that <executable> and its libraries wait for, since one
# may be an ExternalProject that gets GoogleTest's headers.
function(_assay_wait_as target executable)
  _assay_linked_targets(libraries ${executable})
  foreach(waiter IN LISTS executable libraries)
    get_property(awaited TARGET ${waiter} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    foreach(name IN LISTS awaited)
      _assay_type_of(type ${name})
      if(type STREQUAL "UTILITY")
        add_dependencies(${target} ${name})
      endif()
    endforeach()
  endforeach()
endfunction()

# Compiles <target> with the GoogleTest headers and settings that the executable <lender> has in the
# end, unless one of the targets in <linked> brings them. This serves a GoogleTest with another name,
# one that is added later, a path to a library, and sources in the executable itself.
function(_assay_borrow_gtest target lender linked)
  foreach(name IN LISTS linked)
    if(TARGET ${name})
      get_property(headers TARGET ${name} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
      if(headers)
        return()
      endif()
    endif()
  endforeach()
  set(of "$<TARGET_PROPERTY:${lender}")
  target_include_directories(${target} PRIVATE "${of},INCLUDE_DIRECTORIES>")
  target_compile_definitions(${target} PRIVATE "$<FILTER:${of},COMPILE_DEFINITIONS>,INCLUDE,^GTEST_>")
  target_compile_options(${target} PRIVATE "$<FILTER:${of},COMPILE_OPTIONS>,INCLUDE,^-(I.|DGTEST_)>")
  # EVAL fixes the arguments now.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _assay_wait_as ${target} ${lender})")
endfunction()
