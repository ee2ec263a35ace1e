add_library(shapes src/shapes.cpp src/unused.cpp third_party/vendored.cpp)
target_include_directories(shapes PUBLIC src)
add_library(shared SHARED "src/sh é.cpp")
add_executable(tool src/tool.cpp)
target_link_libraries(tool PRIVATE shapes shared)
add_executable(unneeded src/unneeded.cpp)

assay_add_integration_tests(checks SOURCES checks_test.cpp helper.cpp LIBRARIES shapes shared EXECUTABLES tool)
add_test(NAME plain COMMAND tool plain)
