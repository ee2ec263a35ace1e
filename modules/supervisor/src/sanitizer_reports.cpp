#include "assay/supervisor/sanitizer_reports.hpp"

#include <algorithm>
#include <atomic>

#include "assay/base/error.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/base/time.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process_tree.hpp"
#include "sanitizer_options.hpp"
#include "sanitizer_text.hpp"

namespace assay::detail {
namespace {

constexpr const char* log_variable = "ASSAY_SANITIZER_LOG";
/// The hook's files are "<log>.heard.<process id>", and a program's "<log>.<process id>".
constexpr std::string_view heard_infix = ".heard.";
constexpr std::size_t most_reports = 20;

/// This process's. A test may clear its environment.
std::string& own_log() {
  static auto* const log = new std::string();
  return *log;
}
bool is_death_tests_process = false;

void direct_reports(const std::string& log, int unsupervised_process) {
  own_log() = log;
  is_death_tests_process = false;
  os::ignore_sanitizers(false);
  os::copy_heard_lines_to(log + std::string(heard_infix), unsupervised_process);
  if (os::get_variable(log_variable) == log) return;  // It was given `environment`.
  os::change_environment(with_sanitizer_log({fmt::format("{}={}", log_variable, log)}, log));
}

void add_reports(SanitizerFindings& found, std::string_view text,
                 const os::EnvironmentChanges& changes) {
  const auto is_waived = [&](const Failure& failure) {
    if (failure.message.starts_with("Thread")) return has_exit_code_zero("TSAN_OPTIONS", changes);
    return is_leak(failure) && (has_exit_code_zero("ASAN_OPTIONS", changes) ||
                                has_exit_code_zero("LSAN_OPTIONS", changes));
  };
  for (Failure& failure : sanitizer_failures_in(text)) {
    const auto is_same = [&](const Failure& other) {
      return other.message == failure.message && other.file == failure.file &&
             other.line == failure.line;
    };
    if (is_waived(failure) || std::ranges::any_of(found.failures, is_same)) continue;
    if (found.failures.size() == most_reports) found.failures.pop_back();
    found.failures.push_back(std::move(failure));
  }
}

/// What a run that was killed has left.
void remove_if_old(const std::string& file) {
  constexpr double week_ms = 7 * 24 * 60 * 60 * 1e3;
  const auto stamp = os::stamp_of(file);
  if (stamp &&
      static_cast<double>(stamp->modified_ns) / 1e6 + week_ms < milliseconds_since_epoch()) {
    os::remove_file(file);
  }
}

bool is_still_written(std::string_view name) {
  const auto id = static_cast<int>(parse_unsigned(split(name, '.').back()).value_or(0));
  const auto process = os::process_info(id);
  return process && !process->zombie;
}

SanitizerFindings take_log(const std::string& log, Reporters from,
                           const os::EnvironmentChanges& changes) {
  const std::string folder = log.substr(0, log.rfind('/') + 1);
  std::vector<std::string> files = os::list_folder(folder);
  // The hook's come last, and of those the earliest process's.
  const auto is_programs = [](const std::string& name) {
    return name.find(heard_infix) == std::string::npos;
  };
  std::reverse(std::stable_partition(files.begin(), files.end(), is_programs), files.end());
  SanitizerFindings found;
  for (const std::string& name : files) {
    const std::string file = folder + name;
    try {
      if (!file.starts_with(log)) {
        if (name.starts_with(sanitizer_log_name)) remove_if_old(file);
      } else if (from == Reporters::all || !is_still_written(name)) {
        const std::string text = os::read_file_if_present(file).value_or("");
        add_reports(found, text, changes);
        if (is_programs(name)) found.text += text;
        os::remove_file(file);
      }
    } catch (const Error& failed) {
      if (file.starts_with(log)) found.failures.push_back({FailureKind::sanitizer, failed.what()});
    }
  }
  return found;
}

}  // namespace

void SanitizerFindings::add_ending(Failure ending, bool has_finished) {
  const bool is_explained =
      !failures.empty() &&
      (ending.kind == FailureKind::sanitizer || (ending.kind == FailureKind::exit && has_finished));
  if (!is_explained) return failures.push_back(std::move(ending));
  Failure& report = failures.back();
  if (tells_of_fatal_signal(report)) report.kind = FailureKind::crash;
  report.stack = std::move(ending.stack);
  if (report.file.empty()) {
    report.file = std::move(ending.file);
    report.line = ending.line;
  }
}

SanitizerReports::SanitizerReports(const std::string& state_dir) { make_log(state_dir); }

SanitizerReports::SanitizerReports() {
  static std::atomic<unsigned> pieces = 0;
  if (own_log().empty()) {
    make_log("");
  } else {
    log_ = fmt::format("{}{}-{}_", own_log(), os::process_id(), ++pieces);
  }
}

void SanitizerReports::make_log(const std::string& state_dir) {
  std::string folder = state_dir + "/sanitizer-logs";
  if (state_dir.empty() || !os::make_writable_folder(folder)) {
    folder = temporary_.emplace(sandbox_root()).path();
  }
  // The time tells it from an earlier process with this id, or one in another container.
  log_ = fmt::format("{}/{}{}-{:x}_", folder, sanitizer_log_name, os::process_id(),
                     std::chrono::system_clock::now().time_since_epoch().count());
}

os::EnvironmentChanges SanitizerReports::environment(os::EnvironmentChanges changes) {
  users_changes_ = changes;
  changes.push_back(fmt::format("{}={}", log_variable, log_));
  return with_sanitizer_log(std::move(changes), log_);
}

void SanitizerReports::enter() const {
  direct_reports(log_, 0);
  if (!forks_can_report() && !users_sanitizer_option("log_path")) os::set_sanitizer_log(log_);
}

void SanitizerReports::enter_unsupervised() const { direct_reports(log_, os::process_id()); }

SanitizerFindings SanitizerReports::take() const {
  return take_log(log_, Reporters::all, users_changes_);
}

void listen_to_sanitizers() {
  if (os::hear_sanitizers()) restore_own_sanitizer_log();
  own_log() = os::get_variable(log_variable).value_or("");
  if (!own_log().empty()) os::copy_heard_lines_to(own_log() + std::string(heard_infix), 0);
}

bool forks_can_report() { return !os::has_sanitizer() || os::hear_sanitizers(); }

void leave_reports_to_death_test() {
  is_death_tests_process = true;
  own_log().clear();
  os::ignore_sanitizers(true);
  if (os::has_heard_lines()) os::take_heard_lines();
  if (!os::hear_sanitizers()) restore_own_sanitizer_log();
  os::change_environment(with_sanitizer_log({log_variable}, ""));
}

bool are_reports_directed() { return is_death_tests_process || !own_log().empty(); }

os::EnvironmentChanges keeping_sanitizer_log(os::EnvironmentChanges changes) {
  const auto sets_options = [](std::string_view change) {
    return change.substr(0, change.find('=') + 1).ends_with("SAN_OPTIONS=");
  };
  if (std::ranges::none_of(changes, sets_options)) return changes;
  return with_sanitizer_log(std::move(changes), own_log());
}

SanitizerFindings take_sanitizer_reports(Reporters from) {
  SanitizerFindings found;
  const bool has_log = !own_log().empty() && from != Reporters::this_process;
  if (has_log && os::has_heard_lines()) {
    // Before the lines are taken, so that one which comes in between is not lost.
    os::remove_file(fmt::format("{}{}{}", own_log(), heard_infix, os::process_id()));
  }
  if (has_log) found = take_log(own_log(), from, {});
  if (os::has_heard_lines()) add_reports(found, os::take_heard_lines(), {});
  return found;
}

}  // namespace assay::detail
