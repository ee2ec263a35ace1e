# The part of Assay that knows GoogleTest, and how it gets into a test executable. It is compiled in
# the user's build, against the user's GoogleTest, and only once a target needs it.
#
#   assay_gtest    the adapter
#   assay_hooks    the entry points, an object in each test executable
#   assay_main     GoogleTest's main, for the executables that Assay makes
#   Assay::assay   all that a source needs to include Assay's headers

# _assay_add_adapter_library(<name> <type> <source>...)
function(_assay_add_adapter_library target)
  add_library(${target} ${ARGN})
  # Tests in every folder link it, and must not get this folder's link_libraries().
  _assay_take_inherited_options(${target})
  set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  target_include_directories(${target} PRIVATE "${folders}")
  target_compile_definitions(${target} PRIVATE "${definitions}")
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON
                                             POSITION_INDEPENDENT_CODE ON EXCLUDE_FROM_ALL ON
                                             CXX_SCAN_FOR_MODULES OFF)
  # It keeps the user's choice of RTTI, which their GoogleTest was built with.
  _assay_use_whole_language(${target})
  if(ASSAY_OWN_TESTS)
    _assay_own_target(${target})
    return()
  endif()
  _assay_shield_from_host(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Makes all of the targets above but assay_main, as yet without a GoogleTest.
function(_assay_add_adapter_targets)
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "GoogleTest tests need C++. Add CXX to the languages of project().")
  endif()
  get_property(folder GLOBAL PROPERTY _ASSAY_GTEST_MODULE_DIR)
  get_property(portable GLOBAL PROPERTY _ASSAY_PORTABLE)
  set(sources framework listener listing register registry sanitizers)
  if(portable)
    list(APPEND sources portable)
  else()
    list(APPEND sources short_cuts)
  endif()
  list(TRANSFORM sources REPLACE ".+" "${folder}/src/\\0.cpp")
  _assay_add_adapter_library(assay_gtest STATIC ${sources})
  target_include_directories(assay_gtest PUBLIC "${folder}/include")
  target_compile_definitions(assay_gtest PUBLIC ASSAY_WITH_GTEST=1)
  target_link_libraries(assay_gtest PUBLIC Assay::property Assay::trial)

  _assay_add_adapter_library(assay_hooks OBJECT "${folder}/main/hooks.cpp")
  if(portable)
    target_compile_definitions(assay_hooks PRIVATE ASSAY_PORTABLE)
  else()
    target_compile_options(assay_gtest PRIVATE -fno-access-control)
  endif()

  add_library(assay_library INTERFACE)
  add_library(Assay::assay ALIAS assay_library)
  target_link_libraries(assay_library INTERFACE Assay::program Assay::fakes Assay::faults assay_gtest)
  target_compile_features(assay_library INTERFACE cxx_std_20)
  if(MSVC)
    target_compile_options(assay_library INTERFACE /Zc:preprocessor)
  endif()
endfunction()

function(_assay_add_main gtest)
  _assay_gtest_part(main ${gtest} gmock_main)
  if(main)
    set_property(GLOBAL PROPERTY _ASSAY_MAIN_SWITCHES links_gmock_main)
  else()
    _assay_gtest_part(main ${gtest} gtest_main)
  endif()
  if(main)
    add_library(assay_main INTERFACE)
    target_link_libraries(assay_main INTERFACE ${main})
  else()
    get_property(folder GLOBAL PROPERTY _ASSAY_GTEST_MODULE_DIR)
    _assay_add_adapter_library(assay_main STATIC "${folder}/main/main.cpp")
    target_link_libraries(assay_main PRIVATE ${gtest})
  endif()
endfunction()

# _assay_make_adapter([<the first test executable>])
# Makes every target above, once, and gets a GoogleTest for them if the project has none.
function(_assay_make_adapter)
  if(TARGET assay_main)
    return()
  endif()
  set(linked "")
  if(ARGN)
    _assay_linked_gtest(linked ${ARGN})
  endif()
  if(NOT TARGET assay_gtest)
    _assay_add_adapter_targets()
  endif()
  _assay_existing_gtest(gtest "${linked}")
  if(NOT gtest)
    _assay_find_or_fetch_gtest()
    set(gtest GTest::gtest)
  endif()
  _assay_gtest_part(gmock ${gtest} gmock)
  target_link_libraries(assay_gtest PUBLIC ${gtest})
  target_link_libraries(assay_library INTERFACE ${gmock})
  _assay_add_main(${gtest})
endfunction()

# The same for an <executable> that has a GoogleTest of its own.
function(_assay_make_adapter_for executable)
  _assay_linked_gtest(linked ${executable})
  _assay_add_adapter_targets()
  _assay_borrow_gtest(assay_gtest ${executable} "${linked}")
  _assay_existing_gtest(gtest "${linked}")
  if(gtest)
    _assay_make_adapter(${executable})
  endif()
endfunction()

# For a project that declares no GoogleTest tests, but whose targets may link Assay::assay.
function(_assay_make_adapter_if_linked)
  if(TARGET assay_gtest)
    return()
  endif()
  _assay_all_folders(folders)
  foreach(folder IN LISTS folders)
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_property(own TARGET ${target} PROPERTY LINK_LIBRARIES)
      get_property(passed_on TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
      if("${own};${passed_on}" MATCHES "Assay::assay")
        _assay_make_adapter()
      endif()
    endforeach()
  endforeach()
endfunction()

# The adapter has the flags of the folder with the first test. Those that need a run-time library must
# not break the link of <tests> that do without it.
function(_assay_fit_adapter_to tests)
  _assay_flags_of(flags assay_hooks COMPILE_OPTIONS)
  if(flags MATCHES "--coverage|-fprofile-arcs")
    target_link_options(assay_gtest INTERFACE --coverage)
  endif()
  # A GoogleTest with no exceptions has none that ends a test.
  if(NOT TARGET Assay::fault_hooks AND NOT flags MATCHES "-fno-exceptions|/EHs-")
    target_compile_definitions(assay_gtest PRIVATE ASSAY_LEAVES_BY_EXCEPTION)
  endif()
  string(REGEX MATCHALL "-fsanitize=[a-z,-]+" sanitizers "${flags}")
  list(REMOVE_DUPLICATES sanitizers)
  foreach(sanitizer IN LISTS sanitizers)
    foreach(test IN LISTS tests)
      _assay_flags_of(flags ${test})
      if(NOT flags MATCHES "${sanitizer}")
        string(REPLACE "-fs" "-fno-s" negation ${sanitizer})
        set_property(TARGET assay_gtest assay_hooks APPEND PROPERTY COMPILE_OPTIONS ${negation})
        break()
      endif()
    endforeach()
  endforeach()
endfunction()

# Lets Assay start the executables in the global property _ASSAY_HOOKED, of which it has made those in
# _ASSAY_MADE. This comes last, so that the project cannot overwrite it and any library's main wins
# over GoogleTest's. It sets properties, since target_link_libraries refuses a mix of its signatures.
function(_assay_link_hooks)
  get_property(targets GLOBAL PROPERTY _ASSAY_HOOKED)
  if(NOT targets)
    return()
  endif()
  list(REMOVE_DUPLICATES targets)
  _assay_fit_adapter_to("${targets}")
  get_property(made GLOBAL PROPERTY _ASSAY_MADE)
  set_property(TARGET ${made} APPEND PROPERTY LINK_LIBRARIES Assay::assay assay_main)
  # The modules that every test needs come first; modules/trial/src/string_members.cpp says why.
  set(hooks $<TARGET_OBJECTS:assay_hooks>)
  if(APPLE) # There initialisers run in the order of the link, whatever their priority.
    set_property(TARGET ${targets} APPEND PROPERTY LINK_OPTIONS ${hooks})
    set_property(TARGET ${targets} APPEND PROPERTY LINK_DEPENDS ${hooks})
    add_dependencies(assay_gtest assay_hooks)
    set(hooks "")
  endif()
  set_property(TARGET ${targets} APPEND
               PROPERTY LINK_LIBRARIES ${hooks} assay_gtest Assay::trial Assay::supervisor Assay::outcome
                        Assay::system Assay::base)
  get_property(portable GLOBAL PROPERTY _ASSAY_PORTABLE)
  if(portable)
    return()
  endif()
  # modules/gtest/main/hooks.cpp wraps these. GoogleTest's is in main/exports.list too.
  set(wraps "main,--wrap=_exit,--wrap=_ZN7testing8UnitTest3RunEv")
  get_property(folder GLOBAL PROPERTY _ASSAY_GTEST_MODULE_DIR)
  # With `-z now` symbols are bound once, and not again in each fork.
  set_property(TARGET ${targets} APPEND
               PROPERTY LINK_OPTIONS "LINKER:--wrap=${wraps},-z,now"
                        "SHELL:-Xlinker \"--dynamic-list=${folder}/main/exports.list\"")
endfunction()
