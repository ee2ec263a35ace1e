// Coverage tools, sanitizers and Valgrind. A process that ends with no exit handlers must do their
// last work itself. Each function does nothing in a program that runs without its tool.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::detail::os {

void write_coverage();
using SignalHandler = void (*)(int signal);
/// In the build of `assay coverage`: writes the counts, and ends the process by the signal. It is
/// installed at the start for each signal that would lose them. Null in any other program.
SignalHandler coverage_signal_handler();
bool checks_for_leaks();
/// Prints LeakSanitizer's report, if there is anything to report.
bool has_leaks();
/// LeakSanitizer never reports what this thread allocates from now on.
void ignore_leaks_of_this_thread();
bool under_valgrind();
/// The same, before the C library knows the environment.
bool under_valgrind(char** environment);
/// What must stand before a program, for it to run under this process's Valgrind: the same options
/// and the same log, by a descriptor that the program has to inherit. Mostly nothing. Relative
/// paths among the options are taken from the working folder of the first call.
std::vector<std::string> valgrind_prefix();
/// That, and this executable.
std::vector<std::string> command_to_start_again();
/// Under Valgrind, ends this process with no search for leaks. It is for a supervisor, which does
/// not run the program's exit handlers, so all that its libraries hold would look lost.
void leave_valgrind_with(int status);

bool has_sanitizer();

/// Has `handler` called when a sanitizer is about to end this process.
void on_sanitizer_death(void (*handler)());
/// Starts to keep the lines that head or sum up this process's reports. False where it cannot.
bool hear_sanitizers();
void ignore_sanitizers(bool ignore);
/// Each process, but for one, also appends its lines to the file "`stem`<its id>".
void copy_heard_lines_to(const std::string& stem, int except_in_process);
/// One load from memory. A fork inherits the lines.
bool has_heard_lines();
std::string take_heard_lines();
/// As the option `log_path`.
void set_sanitizer_log(const std::string& path);
/// The program's defaults for a `variable` such as ASAN_OPTIONS; null without that sanitizer.
const char* built_in_sanitizer_options(std::string_view variable);

}  // namespace assay::detail::os
