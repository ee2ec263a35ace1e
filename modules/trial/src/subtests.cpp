// Under a supervisor a subtest is two events around its body. In the bare binary the outermost one
// collects its own outcome, and prints it.
#include <set>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/trial/context.hpp"
#include "parts.hpp"
#include "turn.hpp"

namespace assay::detail {
namespace {

/// Far above real use, and within what a stored outcome can hold.
constexpr std::size_t deepest_subtest = 64;

/// Kept by the scope that has subtests.
struct Siblings {
  std::set<std::string> names;
};

std::string subtest_problem(Siblings& siblings, const std::string& name) {
  if (name.empty()) return "needs a name";
  if (name.find('/') != std::string::npos) return "has a '/' in its name, which separates levels";
  if (running().where.subtest_depth >= deepest_subtest) {
    return fmt::format("is nested more than {} deep", deepest_subtest);
  }
  return siblings.names.insert(name).second ? "" : "has the name of an earlier one";
}

bool run_supervised_subtest(const Place& place, FunctionRef<bool()> run) {
  bool passed = false;
  const bool has_outcome = !Scope::current()->is_in_case();
  if (has_outcome) emit(Event::enter, to_binary(PartStart{place, running().where.path}));
  if (recall_part() == nullptr) {
    const LimitLevel own_limit;
    passed = run();
  }
  if (has_outcome) emit(Event::leave);
  if (!passed) {
    fail_unrecorded(misuse(fmt::format("the subtest \"{}\" failed", place.name),
                           {place.file.c_str(), place.line}));
  }
  return passed;
}

}  // namespace

bool run_subtest(const std::string& name, FunctionRef<void()> body, Position position) {
  std::optional<OwnWork> exempt(std::in_place);
  const SubtestTurn turn;
  join_running_test();
  if (has_done_errand()) return true;
  Scope* parent = Scope::current();
  if (parent == nullptr) {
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

  fail_for_sanitizer_reports();
  const EnteredPart entered = EnteredPart::level(name);
  const std::string file = locate_source(position.file);
  const std::string full_name = parent->name() + "/" + name;
  const auto run = [&] {
    return run_scope(Scope::Kind::subtest, full_name, 0, [&] {
      {
        const OwnWork::Pause tests_work;
        guard(body);
      }
      turn.wait_for_inner();
    });
  };
  if (is_supervised()) return run_supervised_subtest({name, file, position.line}, run);
  const Outcome outcome = collect({full_name, file, position.line}, run);
  present(outcome);
  return outcome.status != Status::failed;
}

}  // namespace assay::detail
