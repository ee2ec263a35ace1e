_assay_module(harness USES property program fuzz_turns interleave_search DEPENDENCIES pugixml json FOR_BINARY)

# The list of commands, from the names of their files.
_assay_glob(commands src/commands/*.cpp)
list(TRANSFORM commands REPLACE "^.*/(.*)\\.cpp$" "\\1_command()")
list(JOIN commands ", " commands)
file(CONFIGURE OUTPUT all_commands.cpp @ONLY CONTENT [[
#include "assay/harness/command.hpp"
namespace assay::detail {
Subcommand @commands@;
std::vector<Subcommand> all_commands() { return {@commands@}; }
}
]])
target_sources(assay_harness PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/all_commands.cpp")

_assay_glob(page page/*)
set(embed "${PROJECT_SOURCE_DIR}/cmake/build/Embed.cmake")
add_custom_command(
  OUTPUT page.cpp
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/page" -DOUTPUT=page.cpp -P "${embed}"
  DEPENDS ${page} "${embed}"
  COMMENT "Embedding the HTML page"
  VERBATIM)
# A target of its own, since a custom command waits for all the libraries that its target links.
add_library(assay_page OBJECT "${CMAKE_CURRENT_BINARY_DIR}/page.cpp")
_assay_own_target(assay_page)
set_target_properties(assay_page PROPERTIES UNITY_BUILD OFF)
target_sources(assay_harness PRIVATE $<TARGET_OBJECTS:assay_page>)

add_executable(assay_cli main/main.cpp)
_assay_own_target(assay_cli)
set_target_properties(assay_cli PROPERTIES OUTPUT_NAME assay)
target_link_libraries(assay_cli PRIVATE assay_harness assay_dep_cli11)
target_compile_definitions(assay_cli PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
# CLI11 takes long to optimise, and runs for a moment. -O0 would not do: this object is linked first,
# so its copies of the standard library's templates serve the whole program.
if(NOT MSVC)
  target_compile_options(assay_cli PRIVATE $<$<NOT:$<CONFIG:,Debug>>:-O1>)
endif()
_assay_optimise_as_guest(assay_cli g)
# Symbols are then bound once, and not again in each fork.
target_link_options(assay_cli PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,now>)
if(MINGW)
  target_link_options(assay_cli PRIVATE -static) # It then needs no library of the compiler's beside it.
endif()
if(CMAKE_CROSSCOMPILING AND ASSAY_INSTALL)
  install(TARGETS assay_cli)
endif()

_assay_module_tests(harness)

if(ASSAY_INSTALL)
  file(CONFIGURE OUTPUT completion/assay CONTENT "source <(assay completion bash)\n")
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/completion/assay"
          DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
endif()
