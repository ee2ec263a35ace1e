find_package(GTest REQUIRED)
set(CMAKE_CXX_STANDARD 17)

assay_add_unit_tests(endings SOURCES endings.cpp)
target_compile_options(endings PRIVATE -g1 -fno-sanitize=null)

# Plain GoogleTest, with the stock main and with one of its own. QUIRK chooses how each misbehaves.
add_library(quirks OBJECT quirks.cpp)
target_link_libraries(quirks PUBLIC GTest::gtest)
add_executable(stock)
target_link_libraries(stock quirks GTest::gtest_main)
add_executable(own own_main.cpp)
target_link_libraries(own quirks)

assay_discover_tests(stock TEST_FILTER -Plain.*:Warm.*:Waits.*)
assay_discover_tests(stock TEST_PREFIX unlimited/ TEST_FILTER Waits.*)
assay_discover_tests(stock TEST_PREFIX limited/ TEST_FILTER Waits.* TIMEOUT 0.2)
assay_discover_tests(stock TEST_PREFIX no_match/ TEST_FILTER Plain.* EXTRA_ARGS --gtest_filter=None)
assay_discover_tests(stock TEST_PREFIX bad_flag/ TEST_FILTER Plain.* EXTRA_ARGS --gtest_no_such_flag)
foreach(quirk IN ITEMS skip_all set_up_fails tear_down_fails prints fails_at_exit listener_skips)
  assay_discover_tests(stock TEST_PREFIX ${quirk}/ TEST_FILTER Plain.* ENVIRONMENT QUIRK=${quirk})
endforeach()
foreach(quirk IN ITEMS main_fails main_hides_failure main_runs_twice listener_throws)
  assay_discover_tests(own TEST_PREFIX ${quirk}/ TEST_FILTER Plain.* ENVIRONMENT QUIRK=${quirk})
endforeach()

foreach(quirk IN ITEMS main_restarts main_forks)
  assay_discover_tests(own TEST_PREFIX ${quirk}/ TEST_FILTER Plain.*:BadSetUp.*:DeathTest.Thr*
                       ENVIRONMENT QUIRK=${quirk})
endforeach()
assay_discover_tests(own TEST_PREFIX skip_status/ TEST_FILTER Plain.*:BadSetUp.*
                     ENVIRONMENT QUIRK=main_fails PROPERTIES SKIP_RETURN_CODE 3)
assay_add_program_test(skip_status/PlainProgram COMMAND sh -c "exit 77" PROPERTIES SKIP_RETURN_CODE 77)
assay_discover_tests(own TEST_PREFIX own/ TEST_FILTER Registry*)
assay_discover_tests(own TEST_PREFIX test_restarts/ TEST_FILTER Plain.* ENVIRONMENT QUIRK=test_restarts)

foreach(quirk IN ITEMS nothing thread child descriptor mapping file own_printer)
  assay_discover_tests(stock TEST_PREFIX ${quirk}/ TEST_FILTER Warm.* ENVIRONMENT QUIRK=${quirk})
endforeach()
assay_discover_tests(stock TEST_PREFIX fresh_start/ TEST_FILTER Warm.* FRESH_START)
assay_discover_tests(own TEST_PREFIX owns_folder/ TEST_FILTER Warm.* ENVIRONMENT QUIRK=owns_folder)
