// Tests as values. Building one runs nothing.
#pragma once

#include <chrono>
#include <compare>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "assay/trial/body.hpp"

namespace assay {

namespace detail {
struct TrialNode;
/// The count that the innermost `with_cases` gave the running test.
std::optional<std::int64_t> cases_of_trial();
}  // namespace detail

/// An immutable test or suite. A copy equals its original; two separate builds differ.
class Trial {
 public:
  explicit Trial(std::shared_ptr<const detail::TrialNode> node) : node_(std::move(node)) {}

  const std::string& name() const;
  const detail::TrialNode& node() const { return *node_; }

  bool operator==(const Trial& other) const { return node_ == other.node_; }
  /// In the order in which they were built.
  std::strong_ordering operator<=>(const Trial& other) const;

 private:
  std::shared_ptr<const detail::TrialNode> node_;
};

namespace detail {
Trial make_test(std::string name, std::function<void()> body, Position position);
}

/// Each run has its own copy of `body`, unless that cannot be copied.
template <std::invocable Body>
Trial test(std::string name, Body body, Position position = Position::here()) {
  detail::require_no_result<Body>();
  if constexpr (std::is_copy_constructible_v<Body>) {
    return detail::make_test(std::move(name), std::move(body), position);
  } else {
    const auto kept = std::make_shared<Body>(std::move(body));
    return detail::make_test(
        std::move(name), [kept] { (*kept)(); }, position);
  }
}
/// Its children are named "name/child".
Trial suite(std::string name, std::vector<Trial> children);
/// These two apply to each test beneath `trial` separately; an inner one wins.
Trial with_timeout(detail::TimeLimit limit, Trial trial);
Trial with_cases(std::int64_t cases, Trial trial);

namespace detail {

/// One test of a Trial, with what the suites around it add.
struct PlannedTest {
  std::string name;
  std::function<void()> body;
  Position position;
  std::optional<std::chrono::milliseconds> limit = {};
  std::optional<std::int64_t> cases = {};

  /// Runs the body, with that limit and case count, as the test that is running.
  void run() const;
};
std::vector<PlannedTest> plan(const Trial& trial);

}  // namespace detail

struct [[nodiscard]] Report {
  struct Entry {
    std::string name;
    bool passed = false;
    double duration_ms = 0;
  };
  struct Failure {
    std::string name;
    std::string message;
    std::string position;  ///< "file:line".
  };

  int passed = 0;
  int failed = 0;
  int skipped = 0;
  double duration_ms = 0;     ///< Of the bodies only.
  std::vector<Entry> trials;  ///< One for each test, none for a suite.
  std::vector<Failure> failures;
};

/// Runs the tests in order, in this process, and goes on after a failure. Prints nothing, and fails
/// nothing around it. After a crash or a hang, a supervisor runs the calling test again, and the
/// report then has that failure. With no supervisor the program ends there, and not with status 0.
Report run(const std::vector<Trial>& trials);

}  // namespace assay

template <>
struct std::hash<assay::Trial> {
  std::size_t operator()(const assay::Trial& trial) const noexcept {
    return std::hash<const void*>{}(&trial.node());
  }
};
