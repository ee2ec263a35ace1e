// Which states a sweep of power cuts checks, and how it reports the first that fails.
#include "assay/faults.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "arming.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/stack.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/trial/reporting.hpp"
#include "laying_out.hpp"
#include "power_cut_runs.hpp"
#include "sweep_findings.hpp"

namespace assay::detail {
namespace {

/// Many guesses give a state that was seen before, and each costs a copy of the folder.
constexpr std::size_t guesses_for_a_state = 50;
constexpr std::size_t most_simplifications = 40;
constexpr std::size_t most_calls_named = 12;

std::string describe_call(const Recording& recording, std::size_t index) {
  const RecordedCall& call = recording.calls[index];
  Failure place;
  add_stack(place, call.trace, call.function);
  return fmt::format("call {}, {}{}{}{}", index + 1, call.function, call.effect.empty() ? "" : ": ",
                     call.effect, place.stack.empty() ? "" : " (" + place.stack.front() + ")");
}

std::string describe_losses(const Recording& recording, const Fates& fates) {
  constexpr std::array words = {"", "lost", "torn, with its first half kept",
                                "torn, with its second half kept", "lost, but for the file's size"};
  std::string text;
  std::size_t count = 0;
  for (std::size_t index = 0; index < fates.size(); ++index) {
    if (fates[index] == Fate::kept || ++count > most_calls_named) continue;
    text += fmt::format("  {}: {}\n", words[static_cast<std::size_t>(fates[index])],
                        describe_call(recording, index));
  }
  if (count > most_calls_named) text += fmt::format("  and {} more\n", count - most_calls_named);
  return count == 0 ? "No call was lost.\n" : "These calls had not been synced:\n" + text;
}

class CutSearch {
 public:
  CutSearch(const Recording& recording, const std::string& folder, PowerCutRuns& runs,
            bool check_takes_cut, PowerCutReport& report)
      : recording_(recording),
        model_(recording),
        folder_(folder),
        runs_(runs),
        check_takes_cut_(check_takes_cut),
        report_(report) {}

  /// The failure, if there is one, yet without its place.
  std::optional<Failure> run(std::size_t most_states) {
    Fates before;
    const std::string spare = keep_spare(model_.state(before), folder_);
    std::optional<Failure> failure;
    if (std::optional<Fates> fates = search(most_states)) failure = explain(std::move(*fates));
    Fates whole(recording_.calls.size(), Fate::kept);
    require_same_folder();
    lay_out(model_.state(whole), folder_);
    if (!spare.empty()) os::remove_tree(spare);
    return failure;
  }

 private:
  /// Each cut gets its first guess before any gets its second, so the bound slights none.
  std::optional<Fates> search(std::size_t most_states) {
    std::vector<std::pair<std::size_t, std::size_t>> cuts;
    bool is_exhaustive = true;
    for (std::size_t index = 0; index < model_.cuts(); ++index) {
      const std::size_t cut = spread(index, model_.cuts());
      cuts.emplace_back(cut, model_.guesses(cut));
      is_exhaustive = is_exhaustive && model_.is_exhaustive(cut);
    }
    for (std::size_t round = 0, guessed = 0; !cuts.empty(); ++round) {
      for (const auto& [cut, guesses] : cuts) {
        if (report_.states >= most_states || ++guessed / guesses_for_a_state > most_states)
          return {};
        std::optional<Fates> fates = model_.guess(cut, round);
        if (fates && fails(*fates)) return fates;
        if (is_skipped_) return {};
      }
      std::erase_if(cuts, [&](const auto& cut) { return cut.second == round + 1; });
    }
    report_.is_complete = is_exhaustive;
    return {};
  }

  /// No state is checked twice.
  bool fails(Fates& fates) {
    Tree state = model_.state(fates);
    const PowerCut cut = {check_takes_cut_ && fates.size() == recording_.calls.size()};
    const std::uint64_t hash = stable_hash(to_binary(state)) + (cut.action_returned ? 1 : 0);
    if (!seen_.insert(hash).second) return hash == failed_hash_;
    require_same_folder();
    Outcome outcome = runs_.check(std::move(state), cut);
    ++report_.states;
    is_skipped_ = outcome.status == Status::skipped;
    if (!take_over(outcome)) return false;
    failed_ = std::move(outcome);
    failed_hash_ = hash;
    return true;
  }

  /// Gives calls back for as long as the check still fails, so that those left are the cause.
  void simplify(Fates& fates) {
    const std::size_t last_state = report_.states + most_simplifications;
    for (std::size_t step = fates.size(); step > 0; step /= 2) {
      for (std::size_t from = 0; from < fates.size(); from += step) {
        if (report_.states >= last_state || failed_.failures.front().kind == FailureKind::timeout) {
          return;
        }
        Fates simpler = fates;
        std::fill_n(simpler.data() + from, std::min(step, fates.size() - from), Fate::kept);
        if (simpler != fates && fails(simpler)) fates = std::move(simpler);
      }
    }
  }

  Failure explain(Fates fates) {
    simplify(fates);
    const FailureKind kind = failed_.failures.front().kind;
    const std::string moment = fates.size() == recording_.calls.size()
                                   ? "after the action's last call"
                                   : "before " + describe_call(recording_, fates.size());
    return {kind, fmt::format("sweep_power_cuts failed: {} after a power cut\nThe power went {}.\n"
                              "{}{}The check ran on {}.",
                              what_went_wrong(SweepPart::check, kind), moment,
                              describe_losses(recording_, fates), what_followed(failed_, true),
                              counted(report_.states, "state"))};
  }

  void require_same_folder() const {
    if (os::real_path(folder_) != folder_) throw Error("a symlink has taken its place");
  }

  const Recording& recording_;
  DiskModel model_;
  const std::string& folder_;
  PowerCutRuns& runs_;
  bool check_takes_cut_;
  PowerCutReport& report_;
  std::unordered_set<std::uint64_t> seen_;
  Outcome failed_;
  std::optional<std::uint64_t> failed_hash_;
  bool is_skipped_ = false;
};

}  // namespace

PowerCutReport sweep_power_cuts(const std::string& folder, FunctionRef<void()> action,
                                FunctionRef<void(PowerCut)> check, bool check_takes_cut,
                                std::size_t most_states, Position position) {
  const BudgetsSetAside set_aside;
  PowerCutReport report = {check_can_arm(Resource::files, EIO, position)};
  if (report.error) return report;
  join_running_test();
  const std::string real = folder.empty() ? folder : os::real_path(os::absolute_path(folder));
  PowerCutRuns runs(real, action, check);
  if (is_on_errand()) return report;

  std::optional<Failure> failure;
  try {
    if (most_states == 0) throw Error("a bound of 0 states would check nothing");
    require_own_folder(real);
    Recording recording;
    if (const Outcome outcome = runs.record(recording); take_over(outcome)) {
      const FailureKind kind = outcome.failures.front().kind;
      failure = {kind, fmt::format("sweep_power_cuts failed: {} with no power cut\n{}",
                                   what_went_wrong(SweepPart::action, kind),
                                   trim(what_followed(outcome, true)))};
    } else if (outcome.status == Status::passed) {
      report.calls = recording.calls.size();
      failure = CutSearch(recording, real, runs, check_takes_cut, report).run(most_states);
    }
  } catch (const std::runtime_error& problem) {
    failure = {FailureKind::error,
               fmt::format("sweep_power_cuts cannot sweep \"{}\": {}", folder, problem.what())};
  }
  report.failed = failure.has_value();
  if (failure) {
    fail({failure->kind, failure->message, position.file, position.line});
  } else if (report.states > 0) {
    add_notice(position,
               fmt::format("sweep_power_cuts checked {} of {}: {}.",
                           counted(report.states, "state"), counted(report.calls, "call"),
                           report.is_complete ? "all that there are" : "there may be more"));
  }
  return report;
}

}  // namespace assay::detail
