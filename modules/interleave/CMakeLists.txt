# What `assay interleave` and a test's process tell each other, and the search that it makes.
_assay_module(interleave_orders FOLDER orders USES property)
_assay_module(interleave_search FOLDER search USES interleave_orders FOR_BINARY)
# An input is drawn and shrunk by the property engine, with its private types.
target_include_directories(assay_interleave_orders PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/../property/src>")
_assay_module_tests(interleave_search)
if(TARGET interleave_search_tests)
  target_include_directories(interleave_search_tests PRIVATE search/src)
endif()
if(NOT ASSAY_HAS_GLIBC OR CMAKE_CROSSCOMPILING OR NOT CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang)$")
  return()
endif()

# These two reach an executable only in the build that `assay interleave` makes.
_assay_module(interleave_hooks FOLDER hooks)
_assay_module(interleave USES interleave_orders interleave_hooks)
target_include_directories(assay_interleave_hooks PRIVATE orders/include ../base/include)
target_link_libraries(assay_interleave_hooks PRIVATE -ldl)
# Every access to memory calls the hooks. They are one object, so that a link takes them all.
target_compile_options(assay_interleave_hooks PRIVATE -O2 -fno-sanitize=all -fno-lto -U_FORTIFY_SOURCE)
set_target_properties(assay_interleave_hooks PROPERTIES CXX_VISIBILITY_PRESET default UNITY_BUILD ON)
