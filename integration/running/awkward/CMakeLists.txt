find_package(GTest REQUIRED)

add_library(awkward OBJECT statics.cpp endings.cpp)
target_link_libraries(awkward PUBLIC GTest::gtest)
target_compile_features(awkward PRIVATE cxx_std_20)
target_compile_options(awkward PRIVATE -w)
add_executable(stock)
target_link_libraries(stock awkward GTest::gtest_main)
add_executable(own mains.cpp)
target_link_libraries(own awkward)
assay_discover_tests(stock TEST_PREFIX stock/)
assay_discover_tests(own TEST_PREFIX own/)

add_executable(no_arguments no_arguments.cpp)
target_link_libraries(no_arguments GTest::gtest)
assay_discover_tests(no_arguments)

# A static in a shared library that knows nothing of the tests.
add_library(keeps_pid SHARED keeps_pid.cpp)
add_executable(shared uses_pid.cpp)
target_link_libraries(shared keeps_pid GTest::gtest_main)
assay_discover_tests(shared)
