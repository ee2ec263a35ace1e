#include "plan.hpp"

#include <algorithm>
#include <limits>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/property/runner.hpp"
#include "assay/snapshot/namesakes.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "assay/system/instruments.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"
#include "assay/trial/trial.hpp"

namespace assay::detail {
namespace {

constexpr std::int64_t most_cases = std::numeric_limits<std::int64_t>::max() / 10;

std::int64_t option_or(const Count& option, std::string_view name, std::int64_t otherwise) {
  if (!option.given) return otherwise;
  if (option.value < 0) throw error("{} is {}, and cannot be negative", name, option.value);
  return option.value;
}

std::int64_t case_count(const Property& property, const Suite* suite) {
  std::int64_t count = suite != nullptr && suite->cases > 0 ? suite->cases : Plan().cases;
  if (const auto text = os::get_variable("ASSAY_CASES"); text && !text->empty()) {
    const std::uint64_t given = parse_unsigned(*text).value_or(0);
    if (given == 0 || given > most_cases) {
      throw error("ASSAY_CASES is \"{}\". Set it to a number of cases, 1 or more, or unset it.",
                  *text);
    }
    count = static_cast<std::int64_t>(given);
  }
  count = option_or(property.cases, ".cases", cases_of_trial().value_or(count));
  if (count <= 0 && property.examples == 0) {
    throw error("a property with {} cases and no examples checks nothing. Give it 1 or more.",
                count);
  }
  return std::min(count, most_cases);
}

/// The tests whose calls of `assay::run` led to `scope`, on one line.
std::string tests_around(const Scope* scope) {
  std::vector<std::string> names;
  for (; scope->outer() != nullptr; scope = scope->outer()) {
    if (scope->kind() == Scope::Kind::test) names.push_back(scope->outer()->name());
  }
  return join(input_lines(names), " in ");
}

void keep_only_wanted_regression(Plan& plan) {
  const auto wanted = std::ranges::find(plan.saved, os::get_variable(replay_variable).value_or(""),
                                        &SavedCase::path);
  if (wanted == plan.saved.end()) return;
  plan.saved = {*wanted};
  plan.examples = 0;
  plan.cases = 0;
  plan.is_one_replay = true;
}

}  // namespace

std::string SavedCase::notice_of_need() const {
  if (regression.needs.empty() || os::has_sanitizer()) return {};
  return fmt::format("{} needs {}, which this build lacks. `assay fuzz` replays it with that.\n",
                     path, regression.needs);
}

std::string SavedCase::notice_for(const std::vector<std::string>& values) const {
  if (regression.draws.empty()) {
    return fmt::format("{} has no draws, so it replays no saved case. Restore it, or delete it.\n",
                       path);
  }
  const std::vector<std::string> now = input_lines(values);
  const std::vector<std::string> before = abridged_input(regression.input);
  // A value may have got a printer since.
  const auto is_unchanged = [](const std::string& then, const std::string& value) {
    return then == value || then == unprintable_input;
  };
  if (before.empty() || std::ranges::equal(before, now, is_unchanged)) return {};
  // An example gives the parameters, and nothing that the body draws.
  const char* advice =
      before.size() == example_parts ? "add it to .examples" : "write a TEST for it";
  return fmt::format(
      "{} now gives another input, as a generator has changed. To keep the old one, {}.\n"
      "  saved as: {}\n  it gives: {}\n",
      path, advice, join(before, ", "), join(now, ", "));
}

std::string Plan::sharing_problem() const {
  const std::string problem = find_namesake(*Scope::current(), *current_suite());
  return problem.empty()
             ? ""
             : fmt::format("{}/{}: {}", package_relative(folder, package), slug, problem);
}

Plan make_plan(const Property& property, const std::string& regression_dir) {
  const Suite* const suite = current_suite();
  const Scope* const scope = Scope::current();
  if (scope == nullptr) throw Error("a property must run in a test, or under assay::run");

  Plan plan;
  plan.examples = property.examples;
  plan.cases = case_count(property, suite);
  plan.discards = option_or(property.discards, ".discards", 10 * plan.cases);
  plan.shrinks = option_or(property.shrinks, ".shrinks", plan.shrinks);
  plan.case_timeout =
      scaled(std::chrono::milliseconds(option_or(property.case_timeout, ".case_timeout", 0)));
  plan.run_seed = seed();
  plan.first_seed = stable_hash(fmt::format("{} {}", plan.run_seed, scope->name()));
  if (suite == nullptr) return plan;

  plan.package = suite->package_dir;
  plan.folder = fmt::format(
      "{}/{}", regression_dir.empty() ? suite->regression_dir : regression_dir, suite->module);
  plan.slug = slug_of(*scope);
  plan.owner = tests_around(scope);
  const std::size_t example_parts = property.parameters.empty() ? 0 : property.parts;
  for (const std::string& path : regression_paths(plan.folder, plan.slug)) {
    Regression saved = parse_regression(os::read_file(path), path);
    if (!saved.owner.empty() && !plan.owner.empty() && saved.owner != plan.owner) continue;
    plan.saved.push_back({package_relative(path, plan.package), std::move(saved), example_parts});
  }
  if (plan.saved.empty()) return plan;
  keep_only_wanted_regression(plan);
  if (const std::string problem = plan.sharing_problem(); !problem.empty()) throw Error(problem);
  return plan;
}

}  // namespace assay::detail
