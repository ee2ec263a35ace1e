#include "sanitizer_options.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "assay/base/format.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/instruments.hpp"

namespace assay::detail {
namespace {

struct OptionsVariable {
  const char* name;
  /// Whether other sanitizers read it too, after their own, so that it would overrule those.
  bool is_read_by_others = false;
};
constexpr std::array<OptionsVariable, 5> options_variables = {{{"ASAN_OPTIONS"},
                                                               {"MSAN_OPTIONS"},
                                                               {"TSAN_OPTIONS"},
                                                               {"LSAN_OPTIONS", true},
                                                               {"UBSAN_OPTIONS", true}}};

/// Beside AddressSanitizer, GCC's UBSan writes only its summary to the log, and has none by
/// default.
constexpr std::string_view summary_options = "print_summary=1:report_error_type=1:";

/// The part of `options` that is Assay's, or an empty one.
std::string_view assays_part(std::string_view options) {
  constexpr std::string_view key = "log_path=";
  const std::size_t name = options.find(sanitizer_log_name);
  std::size_t start = name == std::string_view::npos ? name : options.rfind(key, name);
  if (start == std::string_view::npos) return {};
  const std::size_t quote = options.find(options[start + key.size()], name);
  if (quote == std::string_view::npos) return {};
  if (options.substr(0, start).ends_with(summary_options)) start -= summary_options.size();
  return options.substr(start, quote + 2 - start);
}

std::string users_options(const char* variable, const os::EnvironmentChanges& changes) {
  std::string options = os::variable_with(changes, variable).value_or("");
  if (const std::string_view part = assays_part(options); !part.empty()) {
    options.erase(static_cast<std::size_t>(part.data() - options.data()), part.size());
  }
  return options;
}

/// The last value of `option`, also from a file that `options` include.
std::optional<std::string> option_in(std::string_view options, std::string_view option,
                                     int includes_left = 4) {
  constexpr std::string_view separators = " ,:\t\r\n";
  std::optional<std::string> found;
  for (std::size_t equals = 0; (equals = options.find('=')) != std::string_view::npos;) {
    const std::size_t start = options.find_last_of(separators, equals) + 1;
    const std::string_view name = options.substr(start, equals - start);
    options.remove_prefix(equals + 1);
    const bool is_quoted = options.starts_with('"') || options.starts_with('\'');
    const std::string_view ends = is_quoted ? options.substr(0, 1) : separators;
    options.remove_prefix(is_quoted ? 1 : 0);
    const std::string value(options.substr(0, options.find_first_of(ends)));
    options.remove_prefix(std::min(value.size() + 1, options.size()));
    if (name == option) found = value;
    if (name.starts_with("include") && includes_left > 0 && os::is_regular_file(value)) {
      if (auto included = option_in(os::read_file(value), option, includes_left - 1)) {
        found = std::move(included);
      }
    }
  }
  return found;
}

}  // namespace

os::EnvironmentChanges with_sanitizer_log(os::EnvironmentChanges changes, const std::string& log) {
  const char quote = log.find('"') == std::string::npos ? '"' : '\'';
  bool user_has_log = false;
  bool user_has_summary = false;
  for (const auto& [name, is_read_by_others] : options_variables) {
    std::string options = users_options(name, changes);
    user_has_log = user_has_log || option_in(options, "log_path");
    user_has_summary = user_has_summary || option_in(options, "print_summary");
    if (!log.empty() && !(is_read_by_others && user_has_log)) {
      const bool adds_summary = name == options_variables.back().name && !user_has_summary;
      options = fmt::format("{0}log_path={1}{2}{1}:{3}", adds_summary ? summary_options : "", quote,
                            log, options);
    }
    changes.push_back(options.empty() ? name : fmt::format("{}={}", name, options));
  }
  return changes;
}

std::optional<std::string> users_sanitizer_option(std::string_view option) {
  std::string built_in;
  std::string given;
  for (const OptionsVariable& variable : options_variables) {
    if (const char* options = os::built_in_sanitizer_options(variable.name)) {
      built_in += fmt::format("{}:", options);
      given += users_options(variable.name, {}) + ':';
    }
  }
  return option_in(built_in + given, option);
}

bool has_exit_code_zero(const char* variable, const os::EnvironmentChanges& changes) {
  const char* built_in = os::built_in_sanitizer_options(variable);
  return option_in(fmt::format("{}:{}", built_in != nullptr ? built_in : "",
                               users_options(variable, changes)),
                   "exitcode") == "0";
}

void restore_own_sanitizer_log() {
  bool had_log = false;
  for (const OptionsVariable& variable : options_variables) {
    char* const options = std::getenv(variable.name);
    const std::string_view part = assays_part(options != nullptr ? options : "");
    if (part.empty()) continue;
    had_log = true;
    // GCC's UBSan starts at its first report, and then reads the text that the process began with.
    os::set_variable(variable.name, options);
    if (std::getenv(variable.name) != options) {
      std::fill_n(options + (part.data() - options), part.size(), ':');
    }
  }
  if (had_log && os::has_sanitizer()) {
    os::set_sanitizer_log(users_sanitizer_option("log_path").value_or("stderr"));
  }
}

}  // namespace assay::detail
