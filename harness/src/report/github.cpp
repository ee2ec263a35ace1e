// GitHub Actions reads lines of the form `::error file=a.cpp,line=3,title=T::message` from a job's
// output, and shows them on the pull request.
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/describe.hpp"
#include "details.hpp"
#include "formats.hpp"
#include "readable.hpp"

namespace assay::detail {
namespace {

/// GitHub shows no more than this for a job, and cuts a message at about this length.
constexpr std::size_t most_annotations = 50;
constexpr std::size_t longest_annotation = 4000;

std::string command_data(std::string_view text) {
  return replace_all(replace_all(visible(text), "%", "%25"), "\n", "%0A");
}

std::string command_property(std::string_view text) {
  return replace_all(replace_all(command_data(text), ":", "%3A"), ",", "%2C");
}

class Annotations {
 public:
  explicit Annotations(const std::string& workspace)
      : prefix_(workspace.empty() || workspace.ends_with('/') ? workspace : workspace + "/") {}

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

  const std::string& text() const { return text_; }

 private:
  void add(std::string_view level, std::string_view file, int line, std::string_view title,
           std::string_view message) {
    if (++count_ > most_annotations) return;
    if (file.starts_with(prefix_)) file.remove_prefix(prefix_.size());
    std::string place = file.empty() ? "" : fmt::format("file={},", command_property(file));
    if (!file.empty() && line > 0) place += fmt::format("line={},", line);
    text_ += fmt::format("::{} {}title={}::{}\n", level, place, command_property(title),
                         command_data(shortened(trim(message), longest_annotation)));
  }

  std::string prefix_;
  std::string text_;
  std::size_t count_ = 0;
};

}  // namespace

std::string github_annotations(const RunReport& report, const std::string& workspace) {
  Annotations annotations(workspace);
  for (const Status status : {Status::failed, Status::flaky, Status::stale}) {
    for (const Outcome& test : report.tests) {
      if (test.status != status) continue;
      if (status != Status::flaky) {
        annotations.add_failures("error", test, test);
      } else if (!test.attempts.empty()) {
        annotations.add_failures("warning", test.attempts.front(), test);
      }
    }
  }
  return annotations.text();
}

}  // namespace assay::detail
