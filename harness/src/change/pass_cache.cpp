#include "pass_cache.hpp"

#include <algorithm>

#include "../project/cache_file.hpp"
#include "assay/base/format.hpp"
#include "assay/base/time.hpp"
#include "assay/supervisor/assignment.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail {
namespace {

struct KeptPass {
  std::string key = {};
  std::vector<InputSet> inputs = {};
  /// While these two are unchanged, no other run has touched the tests, so no outcome is read.
  std::uint64_t outcome_stamps = 0;
  double last_trouble_ms = 0;
};

void fields(Archive& archive, KeptPass& pass) {
  archive.field("key", pass.key);
  archive.field("inputs", pass.inputs);
  archive.field("outcome_stamps", pass.outcome_stamps);
  archive.field("last_trouble_ms", pass.last_trouble_ms);
}

bool counts_as_pass(Status status) { return !is_bad(status) && status != Status::flaky; }

std::string pass_folder(const Project& project) {
  const std::string given = os::get_variable("ASSAY_CACHE_DIR").value_or("");
  if (given.empty()) return project.state_dir + "/passes";
  if (!os::is_absolute(given))
    throw error("ASSAY_CACHE_DIR takes an absolute path, not '{}'", given);
  os::make_folders(given);
  if (!os::is_folder(given)) throw error("ASSAY_CACHE_DIR takes a folder, and {} is none", given);
  return fmt::format("{}/assay-passes-{:x}", given, quick_hash(project.state_dir));
}

/// What bears on the tests from outside their declarations.
std::string outside_settings(const Project& project) {
  std::string text =
      fmt::format("{:x}\n", Contents::of_this_thread().look_at(os::own_executable()).content);
  for (const char* name : {"ASSAY_SEED", "ASSAY_CASES", "ASSAY_TIMEOUT_SCALE"}) {
    text += fmt::format("{}={}\n", name, os::get_variable(name).value_or(""));
  }
  for (const Record& record : project.records) {
    if (record.key == "ignored_test" || record.key == "script_variable" ||
        record.key == "default_timeout")
      text += write_records({record});
  }
  return text;
}

std::uint64_t outcome_stamps_of(const ListedSuite& listed) {
  std::uint64_t stamps = 0;
  for (const TestCase& test : listed.tests)
    stamps =
        chain_hash(stamps, quick_hash(os::fingerprint_of(listed.suite.outcome_file(test.name))));
  return stamps;
}

}  // namespace

PassCache::PassCache(const Project& project)
    : folder_(pass_folder(project)),
      settings_(outside_settings(project)),
      stored_(project),
      last_trouble_ms_(stored_.last_trouble_ms()),
      opened_ms_(milliseconds_since_epoch()) {}

std::string PassCache::file_of(const ListedSuite& suite) const {
  return fmt::format("{}/{}.pass", folder_, suite.suite.id);
}

std::string PassCache::key_of(const ListedSuite& suite) const {
  return fmt::format("{}{}\n{}", settings_, suite.key, suite.inputs_key);
}

bool PassCache::take_pass(const ListedSuite& suite) {
  // Tests that Assay did not declare, and those whose listing could not be watched.
  if (suite.inputs_key.empty()) return false;
  std::optional<KeptPass> kept = read_cache<KeptPass>(file_of(suite), Seal::of_any_binary);
  const auto is_same = [&](const InputSet& inputs) { return states_.are_unchanged(inputs); };
  const auto is_unsaved = [&](const TestCase& test) {
    return stored_.was_not_replaced({&suite, &test});
  };
  if (!kept || kept->key != key_of(suite) || !std::ranges::all_of(kept->inputs, is_same) ||
      std::ranges::any_of(suite.tests, is_unsaved))
    return false;
  if (kept->outcome_stamps == outcome_stamps_of(suite) && kept->last_trouble_ms == last_trouble_ms_)
    return true;
  if (!take_outcomes(suite)) return false;
  kept->outcome_stamps = outcome_stamps_of(suite);
  kept->last_trouble_ms = last_trouble_ms_;
  write_cache(file_of(suite), *kept, Seal::of_any_binary);
  return true;
}

/// False when another caller has since failed one of its tests, or has tried to run it.
bool PassCache::take_outcomes(const ListedSuite& suite) {
  std::set<std::string_view> missing;
  for (const TestCase& test : suite.tests) {
    if (!test.disabled && last_trouble_ms_ == 0 &&
        !os::exists(suite.suite.outcome_file(test.name))) {
      missing.insert(test.name);
    } else if (!counts_as_pass(stored_.current({&suite, &test}).status)) {
      return false;
    }
  }
  if (missing.empty()) return true;
  has_new_outcomes_ = true;
  auto kept = read_cache<std::vector<Outcome>>(file_of(suite) + "-outcomes", Seal::of_any_binary);
  if (!kept) return false;
  for (Outcome& outcome : *kept) {
    if (missing.erase(outcome.name) == 0) continue;
    // It holds for this build's files, which are newer than it is.
    const double later_ms = opened_ms_ - outcome.started_ms;
    for_each_within(outcome,
                    [&](Outcome& part) { part.started_ms += part.started_ms > 0 ? later_ms : 0; });
    outcome.notes.emplace_back("check-changed took this outcome from an earlier build");
    save_outcome(outcome, suite.suite, {.place = {outcome.name}});
    if (is_bad(outcome.status)) return false;
  }
  return missing.empty();
}

void PassCache::begin(const ListedSuite& listed) {
  has_new_outcomes_ = true;
  os::remove_file(file_of(listed));
  if (listed.inputs_key.empty()) return;
  const Suite& suite = listed.suite;
  InputSet declared;
  const auto add = [&](const std::string& path) {
    const InputKind kind =
        path == suite.working_directory ? InputKind::working_folder : InputKind::tree;
    declared.add(kind, path, states_.of(kind, path));
  };
  add(suite.file);
  const SuiteInputs inputs = inputs_of(suite);
  for (const auto* paths : {&inputs.programs, &inputs.declared, &inputs.mentioned})
    std::ranges::for_each(*paths, add);
  std::ranges::for_each(libraries_.of(suite, inputs), add);
  running_[&listed] = {std::move(declared)};
}

void PassCache::add_reads(const ListedSuite& suite, const AnswerInputs& reads) {
  if (!reads.is_complete) running_.erase(&suite);
  if (const auto running = running_.find(&suite); running != running_.end())
    running->second.reads.insert(reads.files);
}

void PassCache::remember(const std::vector<SelectedTest>& tests, const RunReport& report) const {
  std::map<const ListedSuite*, std::vector<Outcome>> good;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (counts_as_pass(report.tests.at(i).status)) good[tests[i].suite].push_back(report.tests[i]);
  }
  InputStates now;
  const auto is_untouched = [&](const InputSet& inputs) { return now.are_untouched(inputs); };
  for (const auto& [listed, running] : running_) {
    if (good[listed].size() != listed->tests.size() || running.reads.empty()) continue;
    KeptPass pass{
        key_of(*listed), {running.declared}, outcome_stamps_of(*listed), last_trouble_ms_};
    pass.inputs.insert(pass.inputs.end(), running.reads.begin(), running.reads.end());
    if (!std::ranges::all_of(pass.inputs, is_untouched)) continue;
    write_cache(file_of(*listed) + "-outcomes", good[listed], Seal::of_any_binary);
    write_cache(file_of(*listed), pass, Seal::of_any_binary);
  }
}

void PassCache::finish() const {
  Contents& contents = Contents::of_this_thread();
  has_new_outcomes_ ? contents.record_spans() : contents.save();
}

}  // namespace assay::detail
