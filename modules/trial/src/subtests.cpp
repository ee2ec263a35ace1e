// Under a supervisor a subtest is two events around its body. In the bare binary the outermost one
// collects its own outcome, and prints it, with an understudy in the supervisor's place.
#include <algorithm>
#include <set>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/supervisor/outcome_builder.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/succession.hpp"
#include "assay/trial/context.hpp"
#include "children.hpp"
#include "time_limit.hpp"
#include "turn.hpp"
#include "understudy.hpp"

namespace assay::detail {
namespace {

/// Far above real use, and within what a stored outcome can hold.
constexpr std::ptrdiff_t deepest_subtest = 64;

/// Kept by the scope that has subtests.
struct Siblings {
  std::set<std::string> names;
  /// Outcomes, by full name, from another process: this one can no longer give true ones.
  std::map<std::string, Outcome> settled;
};

std::string subtest_problem(Siblings& siblings, const std::string& name) {
  if (name.empty()) return "needs a name";
  if (name.find('/') != std::string::npos) return "has a '/' in its name, which separates levels";
  if (std::ranges::count(running().children.path, '/') >= deepest_subtest) {
    return fmt::format("is nested more than {} deep", deepest_subtest);
  }
  return siblings.names.insert(name).second ? "" : "has the name of an earlier one";
}

bool run_supervised_subtest(const Place& place, FunctionRef<bool()> run) {
  const ChildChoice& choice = running().children;
  bool passed = false;
  const bool has_outcome = !Scope::current()->is_in_case();
  if (has_outcome) emit(Event::enter, to_binary(place));
  if (std::ranges::count(choice.omitted, choice.path) == 0) {
    const LimitLevel own_limit;
    passed = run();
  }
  if (has_outcome) emit(Event::leave);
  if (Framework* framework = running().framework; !passed && framework != nullptr) {
    framework->fail_unrecorded(misuse(fmt::format("the subtest \"{}\" failed", place.name),
                                      {place.file.c_str(), place.line}));
  }
  return passed;
}

/// The outcome that CTest would get for the running test, from a new process.
std::optional<Outcome> run_test_afresh() {
  if (current_suite() == nullptr || running().framework == nullptr) return std::nullopt;
  os::Spawn how{.arguments = running().framework->flags_for_test(),
                .environment = {"ASSAY_OUTCOME_FILE=-", fmt::format("ASSAY_SEED={}", run_seed())}};
  how.arguments.insert(how.arguments.begin(), os::own_executable());
  const std::string output = os::run_capturing(std::move(how)).output;
  const std::size_t marker = output.rfind(fmt::format("\n{}\n", outcome_marker));
  if (marker == std::string::npos) return std::nullopt;
  return from_json<Outcome>(std::string_view(output).substr(marker + outcome_marker.size() + 1));
}

/// For an understudy that lacks the test's threads or child processes, which a subtest may need.
/// The test's own code may wait for them too, so it gets little more time than it took elsewhere.
void settle_elsewhere(Siblings& siblings) {
  constexpr std::chrono::seconds slack{1};
  const auto start = Clock::now();
  std::optional<Outcome> test = run_test_afresh();
  if (!test) return;
  for (Outcome& child : test->children) siblings.settled[child.name] = std::move(child);
  forgive_time(Clock::now() - start);
  set_time_limit(std::chrono::milliseconds(static_cast<std::int64_t>(test->duration_ms)) +
                 scaled(slack));
}

/// `place` has the full name.
Outcome run_bare_subtest(const Place& place, Siblings& siblings, FunctionRef<void()> run) {
  if (auto known = siblings.settled.extract(place.name)) return std::move(known.mapped());
  const int process = os::lasting_id();
  const bool has_company = os::thread_count() > 1 || os::has_children();
  return attempt_until_whole([&]() -> Attempt {
    Attempt attempt = collect_with_understudy(place, run, current_deadline());
    if (!has_company || os::lasting_id() == process) return attempt;
    if (siblings.settled.empty()) settle_elsewhere(siblings);
    auto known = siblings.settled.extract(place.name);
    if (!known) return attempt;
    return {merge_runs(std::move(attempt.outcome), std::move(known.mapped()))};
  });
}

}  // namespace

bool run_subtest(const std::string& name, FunctionRef<void()> body, Position position) {
  std::optional<OwnWork> exempt(std::in_place);
  const SubtestTurn turn;
  Scope* parent = Scope::current();
  if (parent == nullptr) {
    // Outside any test, as in a death test's process, which must get as far as its statement.
    exempt.reset();
    body();
    return true;
  }
  auto& siblings = parent->state<Siblings>();
  if (const std::string problem = subtest_problem(siblings, name); !problem.empty()) {
    fail(misuse(fmt::format("the subtest \"{}\" {}", name, problem), position));
    return false;
  }
  if (!is_selected(name)) return true;

  const Descent descent("/" + name);
  const std::string file = locate_source(position.file);
  const std::string full_name = parent->name() + "/" + name;
  const auto run = [&] {
    return run_scope(Scope::Kind::subtest, full_name, 0, [&] {
      exempt.reset();
      guard(body);
      exempt.emplace();
      turn.wait_for_inner();
    });
  };
  if (is_supervised()) return run_supervised_subtest({name, file, position.line}, run);
  const Outcome outcome = run_bare_subtest({full_name, file, position.line}, siblings, run);
  present(outcome);
  return outcome.status != Status::failed;
}

}  // namespace assay::detail
