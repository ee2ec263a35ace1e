# How Assay's own code is compiled: as the top project, or as a guest in a user's build.

option(ASSAY_INSTALL "Install Assay with this project" ${PROJECT_IS_TOP_LEVEL})
if(ASSAY_INSTALL)
  include(GNUInstallDirs)
endif()

option(ASSAY_PORTABLE "Use no fork without exec, no --wrap and no private member of GoogleTest's" OFF)

# The short cuts, and fault hooks, lean on the GNU C library.
set(ASSAY_HAS_GLIBC OFF)
if(CMAKE_LIBRARY_ARCHITECTURE MATCHES "-linux-gnu" AND NOT CMAKE_CROSSCOMPILING)
  set(ASSAY_HAS_GLIBC ON)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  include(CheckCXXSymbolExists)
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_symbol_exists(__GLIBC__ features.h ASSAY_FINDS_GLIBC)
  if(ASSAY_FINDS_GLIBC)
    set(ASSAY_HAS_GLIBC ON)
  endif()
endif()
if(CMAKE_CROSSCOMPILING OR NOT ASSAY_HAS_GLIBC)
  set(ASSAY_PORTABLE ON)
endif()
set_property(GLOBAL PROPERTY _ASSAY_PORTABLE ${ASSAY_PORTABLE})

set(ASSAY_OWN_TESTS OFF)
if(PROJECT_IS_TOP_LEVEL AND ASSAY_HAS_GLIBC AND NOT CMAKE_CROSSCOMPILING)
  option(BUILD_TESTING "Build Assay's own tests" ON)
  set(ASSAY_OWN_TESTS ${BUILD_TESTING})
endif()

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# A user's first build waits for Assay, whose time goes mostly to the system, so there it is compiled
# at -O1. This gives one <target> another <level>.
function(_assay_optimise_as_guest target level)
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT MSVC)
    target_compile_options(${target} PRIVATE -O${level})
  endif()
endfunction()

# Compile settings for every C++ target of Assay's own.
function(_assay_own_target target)
  if(NOT PROJECT_IS_TOP_LEVEL)
    _assay_filter_inherited_libraries(${target})
  endif()
  set_target_properties(
    ${target}
    PROPERTIES CXX_STANDARD 20
               CXX_STANDARD_REQUIRED ON
               CXX_EXTENSIONS ON
               POSITION_INDEPENDENT_CODE ON
               UNITY_BUILD_BATCH_SIZE 0)
  _assay_use_whole_language(${target})
  target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/GR,-frtti>
                                           $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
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
