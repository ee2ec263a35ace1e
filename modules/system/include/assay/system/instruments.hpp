// Coverage tools, sanitizers and Valgrind. A process that ends with no exit handlers must do their
// last work itself. Each function does nothing in a program that runs without its tool.
#pragma once

namespace assay::detail::os {

void write_coverage();
bool checks_for_leaks();
/// Prints LeakSanitizer's report, if there is anything to report.
bool has_leaks();
/// LeakSanitizer never reports what this thread allocates from now on.
void ignore_leaks_of_this_thread();
bool under_valgrind();
/// The same, before the C library knows the environment.
bool under_valgrind(char** environment);

}  // namespace assay::detail::os
