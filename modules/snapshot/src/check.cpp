#include "assay/snapshot/check.hpp"

#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/literal.hpp"
#include "assay/snapshot/mismatch.hpp"
#include "assay/snapshot/namesakes.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/snapshot/source.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"
#include "redaction.hpp"

namespace assay::detail {
namespace {

using RecordState = SnapshotRecord::State;

/// What one test, row or subtest has checked so far.
class CheckedSoFar {
 public:
  int count_file() {
    const std::lock_guard guard(lock_);
    return ++unnamed_files_;
  }

  /// A loop may check one snapshot a million times, but two values already make it unusable.
  bool is_news(const SnapshotRecord& snapshot) {
    const std::lock_guard guard(lock_);
    auto& seen = values_[fmt::format("{}:{}:{}:{}", snapshot.path, snapshot.line, snapshot.ordinal,
                                     snapshot.call)];
    const std::size_t value = snapshot.actual ? std::hash<std::string>()(*snapshot.actual) : 0;
    return seen.size() < 2 && seen.insert({snapshot.state, value}).second;
  }

 private:
  std::mutex lock_;
  int unnamed_files_ = 0;
  std::map<std::string, std::set<std::pair<RecordState, std::size_t>>> values_;
};

/// The innermost scope that has a name of its own, or null outside a test.
Scope* snapshot_owner() {
  Scope* owner = Scope::current();
  for (Scope* scope = owner; scope != nullptr; scope = scope->parent()) {
    if (scope->kind() == Scope::Kind::generated_case) {
      throw Error(std::string(no_snapshots_in_a_property));
    }
    if (scope->name() == owner->name()) owner = scope;
  }
  return owner;
}

void record_once(Scope* owner, const SnapshotRecord& snapshot) {
  if (owner != nullptr && owner->state<CheckedSoFar>().is_news(snapshot)) record(snapshot);
}

std::string path_in_package(const std::string& path) {
  const Suite* suite = current_suite();
  if (suite == nullptr) return path;
  // In a pack, __FILE__ is still a path on the machine that built it.
  return package_relative(package_relative(path, suite->package_dir),
                          suite->value("original_package_dir"));
}

/// Empty when the file is not, or may not be, what this executable was built from.
std::string hash_of_built_source(const std::string& path) {
  if (const Suite* suite = current_suite()) {
    for (const std::string& packed : suite->values("snapshot_source")) {
      const std::size_t space = packed.find(' ');
      if (packed.substr(space + 1) == path_in_package(path)) return packed.substr(0, space);
    }
  }
  const std::optional<std::string> text = os::read_file_if_present(path);
  const std::optional<os::FileStamp> source = os::stamp_of(path);
  const std::optional<os::FileStamp> built = os::stamp_of(os::own_executable());
  if (!text || !source || !built || source->modified_ns > built->modified_ns) return {};
  return hash_text(*text);
}

/// Not of kind `snapshot`, as no update would mend it.
std::optional<Failure> runner_result(bool accepted, const std::string& name) {
  if (accepted) return std::nullopt;
  return Failure{.kind = FailureKind::assertion,
                 .message = fmt::format("the installed TestRunner rejected snapshot {}", name)};
}

std::string text_to_keep(const SnapshotValue& value) {
  return value.is_bytes() ? std::string(value.text()) : redacted(value.text());
}

std::optional<Failure> compare_inline(const InlineSite& site, const SnapshotValue& value,
                                      std::optional<std::string> expected) {
  Scope* owner = snapshot_owner();
  std::string actual = text_to_keep(value);
  const std::string source = locate_source(site.position.file);
  const std::string name = fmt::format("{}:{}", source, site.position.line);
  if (const auto accepted = TestRunner::current().check_snapshot(name, actual)) {
    return runner_result(*accepted, name);
  }

  const CallIdentity identity = {site.reports_last_line, fingerprint(site.arguments),
                                 stable_hash(site.unit),
                                 site.keeps_utf8 ? Charset::utf8 : Charset::ascii};
  SnapshotRecord snapshot{.form = SnapshotRecord::Form::in_source,
                          .path = path_in_package(source),
                          .line = site.position.line,
                          .ordinal = site.ordinal,
                          .call = identity.to_text()};
  std::optional<Failure> failure;
  if (expected != actual) {
    failure = mismatch_failure({}, expected, actual);
    snapshot.state = expected ? RecordState::different : RecordState::missing;
    snapshot.source_hash = hash_of_built_source(source);
    snapshot.expected = std::move(expected);
    snapshot.actual = std::move(actual);
  }
  record_once(owner, snapshot);
  return failure;
}

std::string snapshot_file(const Suite& suite, Scope& owner, std::optional<std::string_view> name) {
  if (name && !is_golden_name(*name)) {
    throw error(
        "{} cannot name a snapshot; use up to 200 letters, digits, \"-\", \"_\" and \".\", and do "
        "not start with \".\"",
        quote(*name));
  }
  const std::string stem = fmt::format("{}/{}", snapshot_folder(suite), slug_of(owner));
  return name ? fmt::format("{}/{}", stem, *name)
              : fmt::format("{}-{}.snap", stem, owner.state<CheckedSoFar>().count_file());
}

std::optional<Failure> compare_file(const SnapshotValue& value,
                                    std::optional<std::string_view> name) {
  Scope* owner = snapshot_owner();
  if (owner == nullptr) throw Error("a snapshot file is named after its test; check it inside one");
  const Suite& suite = require_suite("EXPECT_SNAPSHOT_FILE");
  const std::string path = snapshot_file(suite, *owner, name);
  std::string actual = text_to_keep(value);
  SnapshotRecord snapshot{.path = path_in_package(path)};
  std::optional<Failure> failure;
  if (const auto accepted = TestRunner::current().check_snapshot(path, actual)) {
    failure = runner_result(*accepted, path);
  } else if (const std::string problem = find_namesake(*owner, suite); !problem.empty()) {
    failure = Failure{.message = fmt::format("{}: {}", snapshot.path, problem)};
  } else if (const auto expected = os::read_file_if_present(path); expected != actual) {
    failure = mismatch_failure(snapshot.path, expected, actual);
    snapshot.state = expected ? RecordState::different : RecordState::missing;
    if (expected) snapshot.source_hash = hash_text(*expected);
    snapshot.actual = std::move(actual);
  }
  record_once(owner, snapshot);
  return failure;
}

/// Whatever goes wrong in `compare` is a failure at the user's call.
SnapshotVerdict verdict_at(Position position, FunctionRef<std::optional<Failure>()> compare) {
  const OwnWork exempt;
  std::optional<Failure> failure;
  try {
    failure = compare();
  } catch (const Error& problem) {
    failure = Failure{.message = problem.what()};
  }
  if (!failure) return {};
  failure->file = locate_source(position.file);
  failure->line = position.line;
  return SnapshotVerdict(std::make_shared<Failure>(std::move(*failure)));
}

}  // namespace

void SnapshotVerdict::report(const std::string& message, bool fatal) const {
  const OwnWork exempt;
  Failure failure = *failure_;
  if (!message.empty()) failure.message.append("\n").append(message);
  fail(failure, fatal ? Severity::fatal : Severity::nonfatal);
}

bool SnapshotVerdict::report_if_updating() const {
  if (failure_->kind != FailureKind::snapshot || !os::get_variable(updating_variable)) return false;
  report({}, false);
  return true;
}

SnapshotVerdict check_inline(const InlineSite& site, const SnapshotValue& value) {
  return verdict_at(site.position, [&] { return compare_inline(site, value, std::nullopt); });
}

SnapshotVerdict check_inline(const InlineSite& site, const SnapshotValue& value,
                             ExpectedText expected) {
  return verdict_at(site.position, [&] {
    return compare_inline(site, value, expected_value(expected.text, site.arguments));
  });
}

SnapshotVerdict check_file(Position position, const SnapshotValue& value) {
  return verdict_at(position, [&] { return compare_file(value, std::nullopt); });
}

SnapshotVerdict check_file(Position position, const SnapshotValue& value, std::string_view name) {
  return verdict_at(position, [&] { return compare_file(value, name); });
}

}  // namespace assay::detail
