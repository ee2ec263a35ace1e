// GitHub Actions reads lines of the form `::error file=a.cpp,line=3,title=T::message` from a job's
// output, and shows them on the pull request.
#include <map>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/snapshot/naming.hpp"
#include "details.hpp"
#include "formats.hpp"
#include "readable.hpp"

namespace assay::detail {
namespace {

/// GitHub shows no more than this of each level for a step, and cuts a message at about this
/// length.
constexpr std::size_t most_annotations = 10;
constexpr std::size_t longest_annotation = 4000;

std::string command_data(std::string_view text) {
  return replace_all(replace_all(visible(text), "%", "%25"), "\n", "%0A");
}

std::string command_property(std::string_view text) {
  return replace_all(replace_all(command_data(text), ":", "%3A"), ",", "%2C");
}

class Annotations {
 public:
  explicit Annotations(std::string workspace) : workspace_(std::move(workspace)) {}

  void add_test(std::string_view level, const Outcome& outcome, const Outcome& test) {
    first_of_test_ = count_;
    add_failures(level, outcome, test);
  }

  /// Each test's first failure comes before any test's second.
  std::string text() const {
    std::string text;
    std::size_t shown = 0;
    for (const auto& [level, commands] : kept_) {
      for (const auto& [rank, command] : commands) text += command;
      shown += commands.size();
    }
    if (shown == count_) return text;
    return text + fmt::format("::notice title=Assay::The log has {} more.\n", count_ - shown);
  }

 private:
  void add_failures(std::string_view level, const Outcome& outcome, const Outcome& test) {
    for (const Failure& failure : outcome.failures) {
      const bool placed = !failure.file.empty();
      add(level, placed ? failure.file : test.file, placed ? failure.line : test.line, outcome.name,
          describe({.kind = failure.kind,
                    .message = failure.message,
                    .expected = failure.expected,
                    .actual = failure.actual,
                    .diff = failure.diff}));
    }
    const std::size_t before = count_;
    for (const Outcome& child : outcome.children) {
      if (is_bad(child.status)) add_failures(level, child, test);
    }
    if (outcome.failures.empty() && count_ == before) {
      add(level, test.file, test.line, outcome.name, headline(outcome));
    }
  }

  void add(std::string_view level, const std::string& path, int line, std::string_view title,
           std::string_view message) {
    const std::string file = package_relative(path, workspace_);
    std::string place = file.empty() ? "" : fmt::format("file={},", command_property(file));
    if (!file.empty() && line > 0) place += fmt::format("line={},", line);
    auto& commands = kept_[level];
    commands.emplace(count_++ - first_of_test_,
                     fmt::format("::{} {}title={}::{}\n", level, place, command_property(title),
                                 command_data(shortened(trim(message), longest_annotation))));
    if (commands.size() > most_annotations) commands.erase(std::prev(commands.end()));
  }

  std::string workspace_;
  /// By level, and then by their place among their test's failures.
  std::map<std::string_view, std::multimap<std::size_t, std::string>> kept_;
  std::size_t count_ = 0;
  std::size_t first_of_test_ = 0;
};

}  // namespace

std::string github_annotations(const RunReport& report, const std::string& workspace) {
  Annotations annotations(workspace);
  for (const Status status : {Status::failed, Status::flaky, Status::stale}) {
    for (const Outcome& test : report.tests) {
      if (test.status != status) continue;
      if (status != Status::flaky) {
        annotations.add_test("error", test, test);
      } else if (!test.attempts.empty()) {
        annotations.add_test("warning", test.attempts.front(), test);
      }
    }
  }
  return annotations.text();
}

}  // namespace assay::detail
