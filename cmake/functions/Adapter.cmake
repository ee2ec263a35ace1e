# The part of Assay that knows GoogleTest. It is compiled in the user's build, against the user's
# GoogleTest, when a test first needs it.

# Sets <result> to the library target of GoogleTest's <part>, such as gmock_main, or to nothing.
function(_assay_gtest_part result part)
  get_property(core GLOBAL PROPERTY _ASSAY_GTEST)
  string(REGEX REPLACE "gtest$" "${part}" candidate "${core}")
  if(NOT candidate STREQUAL core AND TARGET ${candidate})
    set(${result} ${candidate} PARENT_SCOPE)
  else()
    set(${result} "" PARENT_SCOPE)
  endif()
endfunction()

# Sets <result> to all that <target> links, directly or not, as far as is known by now.
function(_assay_link_closure result target)
  set(seen "")
  get_property(queue TARGET ${target} PROPERTY LINK_LIBRARIES)
  while(NOT "${queue}" STREQUAL "")
    list(POP_FRONT queue library)
    string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2" library "${library}")
    if(TARGET "${library}" AND NOT library IN_LIST seen)
      list(APPEND seen ${library})
      get_property(more TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
      list(APPEND queue ${more})
    endif()
  endwhile()
  set(${result} "${seen}" PARENT_SCOPE)
endfunction()

# <linked> are the libraries of the first test target, which tell which GoogleTest it uses.
function(_assay_choose_gtest result linked)
  set(names gtest GTest::gtest GTest::GTest)
  if(ASSAY_GTEST_TARGET)
    if(NOT TARGET ${ASSAY_GTEST_TARGET})
      message(FATAL_ERROR "ASSAY_GTEST_TARGET is \"${ASSAY_GTEST_TARGET}\", which is not a target. "
                          "Define it before the first test is declared.")
    endif()
    set(names ${ASSAY_GTEST_TARGET})
  endif()
  foreach(name IN LISTS names)
    if(name IN_LIST linked)
      set(${result} ${name} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  foreach(name IN LISTS names)
    if(TARGET ${name})
      set(${result} ${name} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  find_package(GTest 1.12 QUIET)
  if(NOT TARGET GTest::gtest)
    _assay_fetch_googletest()
  endif()
  set(${result} GTest::gtest PARENT_SCOPE)
endfunction()

function(_assay_adapter_settings target)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON
                                             POSITION_INDEPENDENT_CODE ON EXCLUDE_FROM_ALL ON
                                             CXX_SCAN_FOR_MODULES OFF CXX_VISIBILITY_PRESET default)
  # It keeps the user's choice of RTTI, which their GoogleTest was built with.
  target_compile_options(${target} PRIVATE -fexceptions -fno-access-control)
  if(ASSAY_OWN_TESTS)
    _assay_own_target(${target})
    return()
  endif()
  _assay_shield_from_host(${target})
  target_compile_options(${target} PRIVATE -O1)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Makes, once: assay_gtest; assay_hooks, which each test executable has; assay_main, GoogleTest's
# main; and Assay::assay, which is all that a source file needs to include Assay's headers.
function(_assay_make_adapter)
  if(TARGET assay_gtest)
    return()
  endif()
  _assay_choose_gtest(gtest "${ARGN}")
  set_property(GLOBAL PROPERTY _ASSAY_GTEST ${gtest})
  _assay_gtest_part(gmock gmock)
  _assay_gtest_part(main gmock_main)
  if(main)
    set_property(GLOBAL PROPERTY _ASSAY_MAIN_IS_GMOCK TRUE)
  else()
    _assay_gtest_part(main gtest_main)
  endif()

  get_property(folder GLOBAL PROPERTY ASSAY_GTEST_MODULE_DIR)
  set(sources entry framework listener register registry)
  list(TRANSFORM sources REPLACE ".+" "${folder}/src/\\0.cpp")
  add_library(assay_gtest STATIC ${sources})
  target_include_directories(assay_gtest PUBLIC "${folder}/include")
  target_compile_definitions(assay_gtest PUBLIC ASSAY_WITH_GTEST=1)
  target_link_libraries(assay_gtest PUBLIC Assay::property Assay::snapshot Assay::program
                                           Assay::fakes Assay::faults Assay::trial ${gtest})
  _assay_adapter_settings(assay_gtest)
  add_library(assay_hooks OBJECT "${folder}/main/hooks.cpp")
  _assay_adapter_settings(assay_hooks)

  add_library(assay_library INTERFACE)
  add_library(Assay::assay ALIAS assay_library)
  target_link_libraries(assay_library INTERFACE assay_gtest ${gmock})
  target_compile_features(assay_library INTERFACE cxx_std_20)

  if(main)
    add_library(assay_main INTERFACE)
    target_link_libraries(assay_main INTERFACE ${main})
  else()
    add_library(assay_main STATIC "${folder}/main/main.cpp")
    target_link_libraries(assay_main PRIVATE ${gtest})
    _assay_adapter_settings(assay_main)
  endif()
endfunction()

# For a target that Assay makes from the user's sources. It has Assay's policies, not the user's, and
# under those CMake 3.28 scans each source for modules, which Clang needs another tool for.
function(_assay_scan_as_the_project_does target)
  if(NOT DEFINED CMAKE_CXX_SCAN_FOR_MODULES AND CMAKE_MINIMUM_REQUIRED_VERSION VERSION_LESS 3.28)
    set_target_properties(${target} PROPERTIES CXX_SCAN_FOR_MODULES OFF)
  endif()
endfunction()

# Lets Assay start the executable <target>. This sets properties, since target_link_libraries would
# refuse a target on which the project has used its other signature.
function(_assay_hook_into target)
  get_property(hooked TARGET ${target} PROPERTY _ASSAY_HOOKED)
  if(hooked)
    return()
  endif()
  set_property(TARGET ${target} PROPERTY _ASSAY_HOOKED TRUE)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES $<TARGET_OBJECTS:assay_hooks> assay_gtest Assay::trial)
  # With `-z now` symbols are bound once, and not again in each fork.
  set_property(TARGET ${target} APPEND
               PROPERTY LINK_OPTIONS "LINKER:--wrap=main,--wrap=_ZN7testing8UnitTest3RunEv,-z,now")
  add_dependencies(${target} assay_hooks)
endfunction()
