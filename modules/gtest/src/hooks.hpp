// What main/hooks.cpp calls, in this order. It includes nothing, so that the file compiles at once.
#pragma once

namespace assay::detail {

void before_libraries(char** argv, char** environment);
/// `is_first`: no other initialiser of the executable has run, as far as is known.
void at_program_start(int argc, char** argv, bool is_first = true);
void after_initialisers();
/// Needs GoogleTest's own statics. RUN_ALL_TESTS does it too, but then once in each fork.
void watch_for_death_tests();
char** before_main(int& argc, char** argv, const void* main);
void before_all_tests();
void after_all_tests();
void before_immediate_exit();

}  // namespace assay::detail
