add_executable(greeter greeter.cpp)
assay_add_integration_tests(everything SOURCES everything.cpp EXECUTABLES greeter)
