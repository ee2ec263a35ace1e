#include "assay/outcome/outcome.hpp"

#include <array>

#include "assay/base/format.hpp"
#include "assay/outcome/archive.hpp"

namespace assay::detail {
namespace {

template <std::size_t N>
using Names = std::array<std::string_view, N>;

constexpr Names<6> status_names = {"passed", "failed", "skipped", "disabled", "flaky", "stale"};
constexpr Names<10> kind_names = {"assertion", "snapshot", "exception", "crash",     "exit",
                                  "timeout",   "memory",   "error",     "sanitizer", "deadlock"};
constexpr Names<3> form_names = {"file", "inline", "transcript"};
constexpr Names<3> state_names = {"matched", "different", "missing"};

}  // namespace

std::string_view name_of(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}
std::string_view name_of(FailureKind kind) { return kind_names.at(static_cast<std::size_t>(kind)); }

void fail_outcome(Outcome& outcome, std::string message) {
  outcome.failures.push_back(
      {.message = std::move(message), .file = outcome.file, .line = outcome.line});
  outcome.status = Status::failed;
}

void fields(Archive& archive, Failure& failure) {
  archive.choice("kind", failure.kind, kind_names);
  archive.field("message", failure.message);
  archive.field("file", failure.file);
  archive.field("line", failure.line);
  archive.sparse("expected", failure.expected);
  archive.sparse("actual", failure.actual);
  archive.sparse("diff", failure.diff);
  archive.sparse("stack", failure.stack);
}

void fields(Archive& archive, SnapshotRecord& snapshot) {
  archive.choice("form", snapshot.form, form_names);
  archive.choice("state", snapshot.state, state_names);
  archive.field("path", snapshot.path);
  archive.sparse("line", snapshot.line);
  archive.sparse("ordinal", snapshot.ordinal);
  archive.sparse("call", snapshot.call);
  archive.sparse("source_hash", snapshot.source_hash);
  archive.bytes("expected", snapshot.expected);
  archive.bytes("actual", snapshot.actual);
}

void fields(Archive& archive, RegressionRecord& regression) {
  archive.field("path", regression.path);
  archive.bytes("content", regression.content);
}

void fields(Archive& archive, PropertyRecord& property) {
  archive.field("cases", property.cases);
  archive.field("discarded", property.discarded);
  archive.field("shrinks", property.shrinks);
  archive.field("labels", property.labels);
  archive.field("input", property.input);
  archive.sparse("regressions", property.regressions);
  archive.sparse("notices", property.notices);
}

void fields(Archive& archive, DistinctFailure& distinct) {
  archive.field("count", distinct.count);
  archive.sparse("part", distinct.part);
  archive.sparse("seed", distinct.seed);
  archive.field("failure", distinct.failure);
}

void fields(Archive& archive, RepeatRecord& repeats) {
  archive.field("runs", repeats.runs);
  archive.field("failed", repeats.failed);
  archive.field("distinct", repeats.distinct);
}

void fields(Archive& archive, ScheduleRecord& schedules) {
  archive.field("count", schedules.count);
  archive.sparse("ran_out_of_time", schedules.ran_out_of_time);
  archive.sparse("code", schedules.code);
}

void fields(Archive& archive, Outcome& outcome) {
  int format = outcome_format;
  archive.field("format", format);
  if (format != outcome_format) {
    throw error("the outcome has format {}, and this version of Assay reads format {}", format,
                outcome_format);
  }
  archive.field("name", outcome.name);
  archive.field("module", outcome.module);
  archive.field("kind", outcome.kind);
  archive.choice("status", outcome.status, status_names);
  if (outcome.status == Status::skipped) archive.field("skip_reason", outcome.skip_reason);
  archive.field("duration_ms", outcome.duration_ms);
  archive.sparse("seed", outcome.seed);
  archive.field("peak_memory_bytes", outcome.peak_memory_bytes);
  archive.field("notes", outcome.notes);
  archive.field("failures", outcome.failures);
  archive.sparse("property", outcome.property);
  archive.sparse("schedules", outcome.schedules);
  archive.field("snapshots", outcome.snapshots);
  archive.field("children", outcome.children);
  archive.sparse("suite", outcome.suite);
  archive.sparse("file", outcome.file);
  archive.sparse("line", outcome.line);
  archive.sparse("output", outcome.output);
  archive.sparse("strays", outcome.strays);
  archive.sparse("rerun", outcome.rerun);
  archive.sparse("started_ms", outcome.started_ms);
  archive.sparse("job", outcome.job);
  archive.sparse("attempts", outcome.attempts);
  archive.sparse("repeats", outcome.repeats);
}

}  // namespace assay::detail
