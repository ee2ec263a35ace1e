// What only Linux offers. Without it each caller takes its slower way, or does without a check.
#include <algorithm>
#include <thread>

#include "../variable_watch.hpp"
#include "assay/base/error.hpp"
#include "assay/system/affinity.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder_events.hpp"
#include "assay/system/inheritance.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/libraries.hpp"
#include "assay/system/open_files.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/stack_trace.hpp"
#include "assay/system/start_watch.hpp"
#include "assay/system/symbols.hpp"
#include "assay/system/threads.hpp"
#include "assay/system/throw_site.hpp"

namespace assay::detail::os {

FolderEvents::FolderEvents() = default;
bool FolderEvents::add(const std::string&) { return false; }
std::set<std::string> FolderEvents::take() { return {}; }

// Processors.
void Pinning::pin(int) { static_cast<void>(allowed_); }
void Pinning::pin(const std::vector<int>&) {}
void Pinning::pin_here() {}
void Pinning::release() { pinned_ = false; }
int processor_count() {
  return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
}

// Warm starts.
void start_watching(std::string_view, Harmless, char**) {}
void stop_watching() {}
std::string harm_seen() { return "cannot be watched on this system"; }
void keep_descriptors_private() {}
bool fork_loses_nothing() { return false; }
bool can_fork_at_start() { return false; }
void make_forks_cheap() {}

// What a listing or a test reads.
bool watch_file_uses(std::function<void(const FileUse&)>) { return false; }
void watch_variables(char**) {}
std::optional<std::vector<std::string>> variables_read() { return std::nullopt; }
UnwatchedVariables::UnwatchedVariables() = default;
UnwatchedVariables::~UnwatchedVariables() = default;
std::set<std::string> libraries_loaded_by(const std::vector<std::string>&, const std::string&) {
  return {};
}
std::string library_needs_of(const std::string&) { return {}; }

// Looking into processes.
std::optional<std::vector<OpenFile>> open_files_of(int) { return std::nullopt; }
void copy_when_closed(const OpenFile& file, const std::string&) {
  throw Error("cannot keep a copy of " + file.path);
}
std::string trace_of_current_exception() { return {}; }
void visit_other_threads(FunctionRef<void(int, const CodeAddresses&)>) {}
bool waits_for_a_thread(int) { return true; }
bool has_only_sleeping_threads(int) { return false; }

// Not every C library of these systems has `quick_exit`.
void at_quick_exit(void (*)()) {}

// Fault hooks.
void for_each_own_function(FunctionRef<void(std::string_view, std::uintptr_t, std::uintptr_t)>) {}
CodePlace place_of_call(const void* address) { return {reinterpret_cast<std::uintptr_t>(address)}; }
void walk_callers(FunctionRef<bool(const CodePlace&)>) {}
std::string read_open_file(int, std::size_t, std::size_t) { return {}; }
std::string file_mapped_at(const void*) { return {}; }
bool is_in_executable(const void*) { return false; }

// Valgrind and coverage.
bool under_valgrind() { return false; }
std::vector<std::string> valgrind_prefix() { return {}; }
std::vector<std::string> command_to_start_again() { return {own_executable()}; }
void leave_valgrind_with(int) {}
void write_coverage() {}
SignalHandler coverage_signal_handler() { return nullptr; }

// A sanitizer's reports still reach the supervisor, through `log_path`.
bool checks_for_leaks() { return false; }
bool has_leaks() { return false; }
void ignore_leaks_of_this_thread() {}
bool has_sanitizer() { return false; }
void on_sanitizer_death(void (*)()) {}
bool hear_sanitizers() { return false; }
void ignore_sanitizers(bool) {}
void copy_heard_lines_to(const std::string&, int) {}
bool has_heard_lines() { return false; }
std::string take_heard_lines() { return {}; }
void set_sanitizer_log(const std::string&) {}
const char* built_in_sanitizer_options(std::string_view) { return nullptr; }

}  // namespace assay::detail::os
