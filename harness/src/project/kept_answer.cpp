#include "kept_answer.hpp"

#include <algorithm>

#include "../jobs/lister.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/harness/project.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/supervisor/sandbox.hpp"

namespace assay::detail {

Inquiry::Inquiry() : folder_(sandbox_root()), pool_(1, std::nullopt, {"--list", "--watch"}) {}

std::string Inquiry::run(const os::Spawn& how, std::string_view complaint) {
  static const Suite none;
  pool_.assign(0, none, {command_question(how, folder())});
  std::vector<JobPool::News> news;
  while (news.empty()) news = pool_.wait(std::chrono::seconds(1));
  if (pool_.interrupted()) throw BuildFailed(Error("interrupted"));
  Outcome& outcome = news[0].results.at(0).outcome;
  if (outcome.status != Status::passed) {
    for (const Failure& failure : outcome.failures) outcome.output += describe(failure);
    throw BuildFailed(error("{}:\n{}", complaint, indent(outcome.output, "  ")));
  }
  inputs.push_back(news[0].inputs.value_or(AnswerInputs()));
  inputs.back().is_complete &= InputStates().are_untouched(inputs.back().files);
  return std::move(outcome.output);
}

bool are_all_unchanged(const std::vector<AnswerInputs>& inputs) {
  InputStates states;
  return std::ranges::all_of(inputs, [&](const AnswerInputs& one) {
    return one.is_complete && states.are_unchanged(one.variables, listing_environment({})) &&
           states.are_unchanged(one.files);
  });
}

}  // namespace assay::detail
