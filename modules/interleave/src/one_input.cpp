// What a property does in place of its search, when its process has a schedule: it runs one case.
#include <algorithm>

#include "assay/supervisor/journal.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"
#include "own_order.hpp"
#include "replayer.hpp"
#include "verdict.hpp"

namespace assay::detail::interleave {
namespace {

static_assert(sizeof(CaseRecord) <= Journal::slate_capacity);

/// Every fourth run goes to the examples and the regressions, in turn.
CaseOrder settle(CaseOrder input, const Plan& plan) {
  const std::size_t given = plan.examples + plan.saved.size();
  if (input.is_scripted || given == 0 || (input.number % 4 != 0 && plan.cases > 0)) return input;
  const auto index =
      static_cast<std::size_t>((plan.cases > 0 ? input.number / 4 : input.number) % given);
  if (index < plan.examples) return {.is_scripted = true, .example = index};
  return {.is_scripted = true,
          .script = script_of(plan.saved[index - plan.examples].regression.draws)};
}

void run_input(const Property& property, const CaseOrder& input, const Plan& plan,
               CaseRecord& record) {
  record.is_example = input.example && *input.example < property.examples;
  record.example = record.is_example ? *input.example : Property::no_example;
  record.parts = property.parts;
  record.parameters[property.parameters.copy(record.parameters.data(),
                                             record.parameters.size() - 1)] = '\0';
  Ledger& ledger = record.ledger;
  ledger.log.size = ledger.log.text_size = ledger.tape.size = 0;
  record.is_discarded = false;
  record.has_begun = true;
  const LabelCounter uncounted(nullptr);
  const auto run = [&](Draws& draws) {
    record.is_discarded =
        run_one_case(property, draws, record.example, ledger.thrown, {}) == CaseEnd::discarded;
  };
  if (input.is_scripted) {
    Replayer draws(input.script,
                   input.is_attempt ? Replayer::Ending::zeros : Replayer::Ending::afresh,
                   ledger.tape, ledger.log, nullptr);
    draws.showing = !input.is_attempt;
    return run(draws);
  }
  RandomDraws draws(ledger.tape, nullptr);
  // The sizes grow as in an ordinary run, and then start again.
  draws.start(input.seed,
              input.number % static_cast<std::uint64_t>(std::max<std::int64_t>(plan.cases, 1)));
  run(draws);
}

bool run_ordered_case(const Property& property) {
  const Order* const order = own_order();
  const Scope* const scope = Scope::current();
  // A property that this one's case runs goes its usual way.
  if (order == nullptr || !order->input || scope == nullptr || scope->outer() != nullptr)
    return false;
  const Plan plan = make_plan(property);
  const Slate slate(sizeof(CaseRecord));
  run_input(property, settle(*order->input, plan), plan,
            *reinterpret_cast<CaseRecord*>(slate.data()));
  return true;
}

}  // namespace

/// `assay interleave` has the linker keep this.
extern "C" const bool assay_interleaver = (property_fuzzer = run_ordered_case, true);

}  // namespace assay::detail::interleave
