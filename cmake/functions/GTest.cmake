# Which GoogleTest the project uses. A build has one, and Assay's adapter must be compiled against
# that very one. Nothing is searched for or downloaded for an executable that brings its own.

# Sets <result> to the targets that the link <property> of <target> leads to, as far as is known by
# now. Each library is looked into once, however many tests link it.
function(_assay_follow_links result target property)
  get_property(libraries TARGET ${target} PROPERTY ${property})
  list(TRANSFORM libraries REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2")
  set(found "")
  foreach(library IN LISTS libraries)
    if(NOT TARGET "${library}")
      continue()
    endif()
    get_property(seen GLOBAL PROPERTY _ASSAY_BEHIND_${library} SET)
    if(NOT seen)
      set_property(GLOBAL PROPERTY _ASSAY_BEHIND_${library} "") # Ends a cycle of libraries.
      _assay_follow_links(behind ${library} INTERFACE_LINK_LIBRARIES)
      set_property(GLOBAL PROPERTY _ASSAY_BEHIND_${library} "${behind}")
    endif()
    get_property(behind GLOBAL PROPERTY _ASSAY_BEHIND_${library})
    list(APPEND found ${library} ${behind})
  endforeach()
  list(REMOVE_DUPLICATES found)
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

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
    if(TARGET ${name})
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
  find_package(GTest 1.12 QUIET)
  if(TARGET GTest::gtest)
    return()
  endif()
  message(STATUS "Assay: GoogleTest 1.12 or newer is not installed; downloading it")
  include(FetchContent)
  FetchContent_Declare(
    googletest
    URL https://github.com/google/googletest/archive/refs/tags/v1.17.0.tar.gz
    URL_HASH SHA256=65fab701d9829d38cb77c14acdc431d2108bfdbf8979e40eb8ae567edf10b27c
    SYSTEM)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(INSTALL_GTEST OFF)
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

# Compiles <target> with the headers and GoogleTest settings that the executable <lender> has in the
# end. This serves a GoogleTest that no known target stands for: one with another name, one that is
# added later, a path to a library, or sources in the executable itself.
function(_assay_borrow_gtest target lender)
  set(of "$<TARGET_PROPERTY:${lender}")
  target_include_directories(${target} PRIVATE "${of},INCLUDE_DIRECTORIES>")
  target_compile_definitions(${target} PRIVATE "$<FILTER:${of},COMPILE_DEFINITIONS>,INCLUDE,^GTEST_>")
  target_compile_options(${target} PRIVATE "$<FILTER:${of},COMPILE_OPTIONS>,INCLUDE,^-(I.|DGTEST_)>")
endfunction()
