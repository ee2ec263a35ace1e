#include "ctest_call.hpp"

#include <algorithm>
#include <array>

#include "assay/base/error.hpp"
#include "assay/base/text.hpp"

namespace assay::detail {
namespace {

/// Plain ASCII, escaped punctuation, groups, single repeats and simple classes.
bool is_in_both_dialects(std::string_view pattern) {
  static const Pattern common(
      R"((?:[^\\[\]{}(*+?\x00-\x1f[:^ascii:]]|\\[[:punct:]]|\((?![?*])|[*+?](?![*+?]))"
      R"(|\[\^?(?:\w-\w|[\w.; /])++\])++)",
      Pattern::Extent::whole);
  return common.matches(pattern);
}

/// CMake matches byte by byte, and a line end is nothing special to it.
bool matches_as_in_cmake(const Pattern& pattern, std::string_view text) {
  const auto is_special = [](char c) { return c == '\n' || static_cast<unsigned char>(c) > 0x7f; };
  if (std::ranges::none_of(text, is_special)) return pattern.matches(text);
  std::string bytes(text);
  std::ranges::replace_if(bytes, is_special, '\x01');
  return pattern.matches(bytes);
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// The short name of an option that selects tests, or empty.
std::string_view selecting_option(std::string_view word) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> options = {
      {{"-R", "--tests-regex"},
       {"-E", "--exclude-regex"},
       {"-L", "--label-regex"},
       {"-LE", "--label-exclude"}}};
  for (const auto& [name, long_name] : options) {
    if (word == name || word == long_name) return name;
  }
  return {};
}

/// An option and its value, which may be empty.
using CTestOption = std::pair<std::string, std::string>;

bool is_selecting(std::string_view word) {
  return !selecting_option(word).empty() ||
         is_among(word, {"-I", "--tests-information", "--tests-from-file", "--exclude-from-file"});
}

/// Whether it takes a value, and is known to leave the selection alone.
bool is_neutral_with_value(std::string_view word) {
  static const Pattern with_value(
      "-[CDMOT]|--(build-config|output-(junit|log)|repeat(-until-fail)?|resource-spec-file|"
      "stop-time|test-(action|dir|load|model|output-[a-z-]+)|timeout|dashboard)",
      Pattern::Extent::whole);
  return with_value.matches(word);
}

/// The same for an option that stands alone. A number is the value of -j.
bool is_neutral_flag(std::string_view word) {
  static const Pattern flag(
      R"(\d+|-(N|Q|V|VV|j\d*)|--(output-on-failure|verbose|extra-verbose|progress|quiet|debug|)"
      R"(no-compress-output|stop-on-failure|force-new-ctest-process|schedule-random|no-tests=.*|)"
      R"(no-(label|subproject)-summary|parallel(=\d+)?|show-only(=.*)?|)"
      R"((output-(junit|log)|test-(action|dir|model)|dashboard)=.*))",
      Pattern::Extent::whole);
  return flag.matches(word);
}

/// What follows "--" or --test-command is for the tests, whatever it looks like.
std::vector<CTestOption> options_among(const std::vector<std::string>& words) {
  std::vector<CTestOption> options;
  for (std::size_t i = 1; i < words.size() && !is_among(words[i], {"--", "--test-command"}); ++i) {
    CTestOption& option = options.emplace_back(words[i], "");
    const bool takes_value = is_selecting(words[i]) || is_neutral_with_value(words[i]) ||
                             is_among(words[i], {"-FA", "-FS", "-FC", "--preset"});
    if (takes_value && i + 1 < words.size()) option.second = words[++i];
  }
  return options;
}

std::optional<std::vector<std::string>> find_selecting_words(
    const std::vector<CTestOption>& options) {
  static const Pattern selects_by_itself("^(-SP?$|--(script|build-and-test|rerun-failed))");
  std::vector<std::string> found;
  for (const auto& [name, value] : options) {
    if (selects_by_itself.matches(name)) return std::nullopt;
    if (is_neutral_flag(name) || is_neutral_with_value(name)) continue;
    found.push_back(name);
    if (!value.empty() || is_selecting(name)) found.push_back(value);
  }
  return found;
}

std::optional<CTestSelection> parse_selection(const std::vector<std::string>& words) {
  CTestSelection selection;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    if (i + 1 == words.size() || words[i + 1].empty() || words[i + 1].starts_with('-') ||
        !selection.add(selecting_option(words[i]), words[i + 1]))
      return std::nullopt;
  }
  return selection;
}

std::uint64_t jobs_in(std::string_view word, std::string_view next) {
  if (word == "-j" || word == "--parallel") return parse_unsigned(next).value_or(0);
  for (const std::string_view start : {"-j", "--parallel="}) {
    if (word.starts_with(start)) return parse_unsigned(word.substr(start.size())).value_or(0);
  }
  return 0;
}

}  // namespace

bool CTestSelection::add(std::string_view option, const std::string& pattern) {
  if (option.empty() || !is_in_both_dialects(pattern)) return false;
  std::optional<Pattern>& only = option == "-R"   ? include_
                                 : option == "-E" ? exclude_
                                                  : excluded_label_;
  if (option != "-L" && only) return false;
  try {
    option == "-L" ? labels_.emplace_back(pattern) : only.emplace(pattern);
  } catch (const Error&) {
    return false;
  }
  if (option == "-R") name_pattern_ = pattern;
  return true;
}

bool CTestSelection::names(std::string_view name) const {
  return !include_ || matches_as_in_cmake(*include_, name);
}

bool CTestSelection::takes_labels(const std::vector<std::string>& labels) const {
  const auto has_label = [&](const Pattern& pattern) {
    return std::ranges::any_of(
        labels, [&](const std::string& label) { return matches_as_in_cmake(pattern, label); });
  };
  return std::ranges::all_of(labels_, has_label) &&
         !(excluded_label_ && has_label(*excluded_label_));
}

bool CTestSelection::takes(std::string_view name, const std::vector<std::string>& labels) const {
  return names(name) && !(exclude_ && matches_as_in_cmake(*exclude_, name)) && takes_labels(labels);
}

CTestCall parse_ctest_call(const std::vector<std::string>& words) {
  static const Pattern memory_step(
      "(?i)(-[TD] ?|--(test-action|dashboard)=?)?(experimental|nightly|continuous)?memcheck",
      Pattern::Extent::whole);
  CTestCall call;
  bool shows_properties = false;
  const std::vector<CTestOption> options = options_among(words);
  for (std::size_t i = 0; i < options.size(); ++i) {
    const auto& [word, value] = options[i];
    call.only_lists |= is_among(word, {"-N", "--print-labels"}) || word.starts_with("--show-only");
    shows_properties |= is_among(word, {"-V", "-VV", "--verbose", "--extra-verbose"}) ||
                        word.starts_with("--show-only=");
    call.checks_memory |= memory_step.matches(word + value);
    call.reruns_failed |= word == "--rerun-failed";
    call.has_rule_for_no_tests |= word.starts_with("--no-tests");
    call.jobs =
        std::max(call.jobs, jobs_in(word, i + 1 < options.size() ? options[i + 1].first : ""));
  }
  call.selecting_words = find_selecting_words(options);
  if (!call.selecting_words) return call;
  if (std::optional<CTestSelection> selection = parse_selection(*call.selecting_words)) {
    call.is_selection_exact = true;
    call.only_names = call.only_lists && !shows_properties && !selection->uses_labels();
    call.selection = std::move(*selection);
  }
  return call;
}

}  // namespace assay::detail
