#include "history.hpp"

#include <algorithm>

#include "assay/outcome/archive.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

constexpr double for_failing = 1e12;

}  // namespace

void fields(Archive& archive, History& history) {
  archive.field("priorities", history.priorities_);
}

History::History(const Project& project) : file_(project.state_dir + "/history") { read(); }

void History::read() {
  priorities_.clear();
  try {
    read_binary(os::read_file_if_present(file_).value_or(""),
                [&](Archive& archive) { archive.visit(*this); });
  } catch (const Error&) {
    priorities_.clear();
  }
}

double History::priority(const std::string& test) const {
  const auto found = priorities_.find(test);
  return found != priorities_.end() ? found->second : 0;
}

bool History::has_failed(const std::string& test) const { return priority(test) >= for_failing; }

double History::duration_ms(const std::string& test) const {
  return priority(test) - (has_failed(test) ? for_failing : 0);
}

void History::update(const std::vector<Outcome>& outcomes, const std::set<std::string>& cut_short) {
  // Below this, keeping a warm parent gains more than any order does.
  constexpr double slow_ms = 15;
  read();  // Another run may have saved meanwhile.
  bool changed = false;
  for (const Outcome& outcome : outcomes) {
    if (outcome.status == Status::stale) continue;
    const bool failed = outcome.status == Status::failed || outcome.status == Status::flaky;
    if (cut_short.contains(outcome.name)) {
      priorities_[outcome.name] = std::max(priority(outcome.name), outcome.duration_ms);
      changed = true;
    } else if (failed || outcome.duration_ms >= slow_ms) {
      priorities_[outcome.name] = outcome.duration_ms + (failed ? for_failing : 0);
      changed = true;
    } else {
      changed = priorities_.erase(outcome.name) > 0 || changed;
    }
  }
  try {
    if (changed) os::publish_file(file_, to_binary(*this));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

}  // namespace assay::detail
