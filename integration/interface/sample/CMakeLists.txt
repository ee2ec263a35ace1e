add_library(codec codec.cpp)
add_executable(zipper zipper.cpp)
add_executable(server zipper.cpp)
add_executable(server_under_test zipper.cpp)
add_executable(old_gtest_target old_test.cpp)
find_package(GTest REQUIRED)
target_link_libraries(old_gtest_target PRIVATE GTest::gtest_main)

add_library(odd_gtest INTERFACE)
target_link_libraries(odd_gtest INTERFACE GTest::gtest GTest::gmock)
target_compile_definitions(odd_gtest INTERFACE THROUGH_ODD_GTEST)
set(ASSAY_GTEST_TARGET odd_gtest)

assay_add_unit_tests(codec_tests SOURCES codec_test.cpp LIBRARIES codec
                     MODULE codec TIMEOUT 30 LABELS quick ENVIRONMENT WORD=kept DATA fixtures
                     MEMORY_LIMIT 128M RESOURCE_LOCK disk PROPERTIES COST 2 FRESH_START
                     SNAPSHOT_DIR kept/texts REGRESSION_DIR kept/inputs)
assay_add_property_tests(codec_properties SOURCES codec_property_test.cpp LIBRARIES codec CASES 500)
target_compile_features(codec_properties PRIVATE cxx_std_23)
assay_add_integration_tests(cli_tests SOURCES cli_test.cpp EXECUTABLES zipper server DATA fixtures
                            TRANSCRIPTS cli/basics.t FAULT_HOOKS)
assay_discover_tests(old_gtest_target)
assay_add_program_test(smoke COMMAND zipper --self-check)
assay_add_task(seed-db COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/seed.sh)
assay_enable_fault_hooks(server_under_test)

# The test writes prefixed.cpp: cli_test.cpp without the short macros, and `using namespace assay`.
add_library(prefixed OBJECT EXCLUDE_FROM_ALL prefixed.cpp)
target_link_libraries(prefixed PRIVATE Assay::assay)
add_library(dropped OBJECT EXCLUDE_FROM_ALL dropped.cpp)
target_link_libraries(dropped PRIVATE Assay::assay)
foreach(strict IN ITEMS cli_tests prefixed dropped)
  target_compile_options(${strict} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Werror)
endforeach()
