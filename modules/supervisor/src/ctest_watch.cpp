#include <algorithm>
#include <array>

#include "assay/base/text.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/system/process.hpp"
#include "ctest_pattern.hpp"

namespace assay::detail {
namespace {

std::chrono::milliseconds limit_in_seconds(std::string_view text, double otherwise) {
  const double seconds = std::max(parse_real(text).value_or(otherwise), 0.0);
  return as_time_limit(std::chrono::duration<double>(seconds));
}

int timeout_signal_named(std::string_view name) {
  constexpr std::array<std::string_view, 5> allowed = {"SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1",
                                                       "SIGUSR2"};
  return (std::ranges::count(allowed, name) > 0 ? os::signal_named(name) : std::nullopt)
      .value_or(os::kill_signal);
}

}  // namespace

struct CTestWatch::Patterns {
  enum class Role { pass, fail, skip, after_match };
  struct Entry {
    Role role;
    std::string expression;
    CTestPattern pattern;
  };
  std::vector<Entry> entries;

  void add(Role role, const std::vector<std::string>& expressions) {
    for (const std::string& one : expressions) entries.push_back({role, one, CTestPattern(one)});
  }
  void feed(std::string_view bytes) {
    for (Entry& entry : entries) entry.pattern.feed(bytes);
  }
  bool any_matches(Role role) const {
    return std::ranges::any_of(
        entries, [&](const Entry& entry) { return entry.role == role && entry.pattern.matches(); });
  }
};

CTestWatch::CTestWatch(const std::vector<Record>& properties, std::chrono::milliseconds limit,
                       const std::optional<std::string>& scale)
    : patterns_(std::make_unique<Patterns>()),
      first_signal_(timeout_signal_named(value_of(properties, "TIMEOUT_SIGNAL_NAME"))),
      grace_(limit_in_seconds(value_of(properties, "TIMEOUT_SIGNAL_GRACE_PERIOD"), 1)) {
  using Role = Patterns::Role;
  patterns_->add(Role::pass, items_of(properties, "PASS_REGULAR_EXPRESSION"));
  patterns_->add(Role::fail, items_of(properties, "FAIL_REGULAR_EXPRESSION"));
  patterns_->add(Role::skip, items_of(properties, "SKIP_REGULAR_EXPRESSION"));
  for (const std::string& value : values_of(properties, "TIMEOUT_AFTER_MATCH")) {
    std::vector<std::string> two;
    append_items(two, value);
    if (two.size() != 2) continue;
    limit_after_match_ = scale_limit(limit_in_seconds(two[0], 0), scale);
    patterns_->add(Role::after_match, {two[1]});
  }
  if (limit.count() > 0) deadline_ = {Clock::now() + limit, limit};
}

CTestWatch::~CTestWatch() = default;

// CTest takes the output line by line. A NUL ends one too, and it drops a CR before such an end.
void CTestWatch::add_output(std::string_view bytes) {
  constexpr std::string_view special("\n\r\0", 3);
  while (!bytes.empty() && !patterns_->entries.empty()) {
    const std::size_t plain = std::min(bytes.find_first_of(special), bytes.size());
    line_is_open_ = true;
    if (plain > 0) {
      patterns_->feed(std::string(std::exchange(held_returns_, 0), '\r'));
      patterns_->feed(bytes.substr(0, plain));
    } else if (bytes[0] == '\r') {
      ++held_returns_;
    } else {
      end_line();
    }
    bytes.remove_prefix(std::max<std::size_t>(plain, 1));
  }
}

void CTestWatch::end_line() {
  held_returns_ = 0;
  line_is_open_ = false;
  patterns_->feed("\n");
  static constexpr auto role = Patterns::Role::after_match;
  if (timeout_ || !patterns_->any_matches(role)) return;
  std::erase_if(patterns_->entries, [](const Patterns::Entry& one) { return one.role == role; });
  deadline_.reset();
  if (limit_after_match_.count() > 0)
    deadline_ = {Clock::now() + limit_after_match_, limit_after_match_};
}

void CTestWatch::end_output() {
  patterns_->feed(std::string(std::exchange(held_returns_, 0), '\r'));
  if (line_is_open_) end_line();
}

Sightings CTestWatch::sightings(int exit_code) {
  using Role = Patterns::Role;
  end_output();
  return {exit_code, patterns_->any_matches(Role::pass), patterns_->any_matches(Role::fail),
          patterns_->any_matches(Role::skip)};
}

std::vector<std::string> CTestWatch::malformed_patterns() const {
  std::vector<std::string> expressions;
  for (const Patterns::Entry& entry : patterns_->entries) {
    if (entry.pattern.is_malformed()) expressions.push_back(entry.expression);
  }
  return expressions;
}

std::optional<Clock::time_point> CTestWatch::next_deadline() const {
  return deadline_ ? std::optional(deadline_->at) : std::nullopt;
}

int CTestWatch::signal_due() {
  if (!deadline_ || Clock::now() < deadline_->at) return 0;
  const int signal = timeout_ ? os::kill_signal : first_signal_;
  if (!timeout_) timeout_ = timeout_failure(deadline_->limit);
  deadline_->at = Clock::now() + grace_;
  if (signal == os::kill_signal) deadline_.reset();
  return signal;
}

}  // namespace assay::detail
