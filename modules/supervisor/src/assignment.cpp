#include "assay/supervisor/assignment.hpp"

#include "assay/base/format.hpp"
#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

constexpr const char* unfinished_outcome = "{\"format\":1,\"status\":\"stale\"}\n";

bool has_copy(const Assignment& assignment) {
  return !assignment.request.outcome_file.empty() && assignment.request.outcome_file != "-";
}

/// In the nearest folder above the outcome that this user may write, if there is one in the build.
void note_unsaved(const Suite& suite, const std::string& outcome_file) {
  for (const std::string& folder : folders_for_unsaved(suite)) {
    try {
      return os::publish_file(fmt::format("{}/{}", folder, unsaved_note(outcome_file)), "");
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    }
  }
}

}  // namespace

std::vector<std::string> folders_for_unsaved(const Suite& suite) {
  return {fmt::format("{}/outcomes/{}", suite.state_dir, suite.id), suite.state_dir + "/outcomes",
          suite.state_dir, suite.build_dir + "/.assay", suite.build_dir};
}

std::string unsaved_note(const std::string& outcome_file) {
  return fmt::format("{}{:016x}", unsaved_prefix, stable_hash(outcome_file));
}

Assignment row_assignment(const Assignment& table, const RunResult& result, std::size_t index) {
  Assignment row = table;
  row.request.row = result.rows[index];
  row.request.outcome_file.clear();
  row.place = {fmt::format("{}[{}]", table.place.name, result.rows[index].name),
               result.outcome.file, result.outcome.line};
  // Evaluating the table again for each row is quadratic; a parent that holds it costs one start.
  constexpr double start_ms = 20;
  const auto again_ms = static_cast<double>(result.rows.size()) * result.outcome.duration_ms;
  if (table.request.warm_point == WarmPoint::before_tests && again_ms > start_ms) {
    row.request.warm_point = WarmPoint::after_table;
  }
  return row;
}

Outcome blank_outcome(const Suite& suite, const Assignment& assignment) {
  return {.name = assignment.place.name,
          .module = suite.module,
          .kind = suite.kind,
          .suite = suite.id,
          .file = assignment.place.file,
          .line = assignment.place.line,
          .started_ms = milliseconds_since_epoch(),
          .job = assignment.job};
}

void add_rerun(Outcome& outcome, const Assignment& assignment) {
  if (outcome.status != Status::failed || assignment.rerun.empty()) return;
  std::string_view test = assignment.place.name;
  if (const auto& row = assignment.request.row) test.remove_suffix(row->name.size() + 2);
  outcome.rerun =
      fmt::format("{}{} -R {}", outcome.seed.empty() ? "" : "ASSAY_SEED=" + outcome.seed + " ",
                  shell_command(assignment.rerun), shell_quote("^" + Pattern::escape(test) + "$"));
}

std::string outcome_file_of(const Suite& suite, const Assignment& assignment) {
  const std::string& given = assignment.request.outcome_file;
  return given.empty() ? suite.outcome_file(assignment.place.name) : given;
}

OutcomeFile::OutcomeFile(const Suite& suite, const Assignment& assignment)
    : assignment_(assignment) {
  if (assignment.leaves_no_file) return;
  try {
    if (!assignment.place.name.empty()) {
      file_.emplace(suite.outcome_file(assignment.place.name)).write(unfinished_outcome);
    }
    if (has_copy(assignment)) os::overwrite_file(assignment.request.outcome_file, "");
  } catch (const Error& failed) {
    problem_ = failed.what();
    if (!assignment.place.name.empty())
      note_unsaved(suite, suite.outcome_file(assignment.place.name));
  }
}

void OutcomeFile::save(Outcome& outcome) {
  if (assignment_.is_provisional) return;
  add_rerun(outcome, assignment_);
  // With some of its subtests left out, a test has not shown that it passes.
  const bool is_partial = !assignment_.request.levels.empty() && outcome.status != Status::failed;
  try {
    if (problem_) throw Error(*problem_);
    std::string json = to_json(outcome) + "\n";
    if (has_copy(assignment_)) os::overwrite_file(assignment_.request.outcome_file, json);
    if (file_ && !is_partial) file_->write(std::move(json));
  } catch (const Error& failed) {
    fail_outcome(outcome, failed.what());
  }
}

void fields(Archive& archive, Interleaving& how) {
  archive.field("schedules", how.schedules);
  archive.field("time_ms", how.time_ms);
  archive.field("replay", how.replay);
  archive.field("is_property", how.is_property);
}

void fields(Archive& archive, Assignment& assignment) {
  archive.field("request", assignment.request);
  archive.field("place", assignment.place);
  archive.sparse("command", assignment.command);
  archive.sparse("wrapper", assignment.wrapper);
  archive.sparse("limit_ms", assignment.limit_ms);
  archive.sparse("rerun", assignment.rerun);
  archive.field("job", assignment.job);
  archive.sparse("properties", assignment.properties);
  archive.sparse("interleaving", assignment.interleaving);
}

void Sightings::add(const Sightings& more) {
  if (exit_code == 0) exit_code = more.exit_code;
  pass = pass || more.pass;
  fail = fail || more.fail;
  skip = skip || more.skip;
}

void fields(Archive& archive, RunResult& result) {
  archive.field("outcome", result.outcome);
  archive.sparse("rows", result.rows);
  archive.sparse("listing", result.listing);
  archive.sparse("stock_main", result.stock_main);
  archive.sparse("fresh_reason", result.fresh_reason);
  archive.sparse("slow_reason", result.slow_reason);
  archive.sparse("exit_code", result.seen.exit_code);
  archive.sparse("pass", result.seen.pass);
  archive.sparse("fail", result.seen.fail);
  archive.sparse("skip", result.seen.skip);
}

}  // namespace assay::detail
