# Each kind of input that a suite can have, in as few compiles as possible.
add_library(deep SHARED deep.cpp)
add_library(near SHARED near.cpp)
target_link_libraries(near PRIVATE deep)
add_library(plugin MODULE plugin.cpp)
# Without relinking, only an edge of its own tells that a shared library changed.
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
set_target_properties(near PROPERTIES LINK_DEPENDS_NO_SHARED ON)

add_executable(tool tool.cpp)
assay_add_task(greet COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/tools/greet.sh)

assay_add_unit_tests(core SOURCES core.cpp LIBRARIES near ${CMAKE_DL_LIBS}
                     ENVIRONMENT "PLUGIN=$<TARGET_FILE:plugin>" FLAVOUR=plain)
add_dependencies(core plugin)
assay_add_integration_tests(outer SOURCES outer.cpp EXECUTABLES tool greet DATA data
                            TRANSCRIPTS tool.t)
assay_add_program_test(smoke COMMAND tool)
