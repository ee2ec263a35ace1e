// How a test executable starts; main/hooks.cpp calls these.
#pragma once

#include <string>

namespace assay::detail {

/// Before the executable's static initialisers. Returns only in a process that is to go on.
void before_initialisers(int argc, char** argv);

/// Gives the arguments for the program's own main, ending in a null.
char** before_main(int& argc, char** argv);
/// Gives the status to exit with.
int after_main(int status);

/// Around RUN_ALL_TESTS.
void before_all_tests();
/// Gives the status for main to see.
int after_all_tests(int status);

/// Before `_exit` or `_Exit`.
void before_immediate_exit();

/// A --gtest_filter that matches `name`, and as little else as one can.
std::string filter_for(std::string name);

}  // namespace assay::detail
