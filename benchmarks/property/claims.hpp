// False claims, as a programmer might write them: each is a function that is true for most inputs.
// How often 100 cases of each library's default generators refute one is a measure of those
// generators.
#pragma once

#include <cmath>
#include <cstdio>
#include <functional>
#include <tuple>

#include "contest.hpp"
#include "inputs.hpp"

namespace claims {

using namespace contest::inputs;

struct Claim {
  const char* name;
  std::function<bool()> refuted_by_assay;
  std::function<bool(std::uint64_t seed)> refuted_by_rapidcheck;
};

template <class... Parameters>
Claim claim_of(const char* name, bool (*holds)(Parameters...)) {
  using Input = std::tuple<std::decay_t<Parameters>...>;
  // No case fails, which spares the time of shrinking.
  const auto with_assay = [=] {
    bool has_held = true;
    const auto body = [&](Parameters... values) { has_held = has_held && holds(values...); };
    const auto test = [&] {
      assay::detail::Signature<void(Parameters...)>::template check<false>(body, {}, {}, {});
    };
    assay::detail::run_scope(assay::detail::Scope::Kind::test, name, 0, test);
    return !has_held;
  };
  const auto with_rapidcheck = [=](std::uint64_t seed) {
    const auto body = [&] { return std::apply(holds, *rc::gen::arbitrary<Input>()); };
    return !contest::run_rapidcheck(rc::detail::toProperty(body), seed, 100, false)
                .template is<rc::detail::SuccessResult>();
  };
  return {name, with_assay, with_rapidcheck};
}

template <class Lambda>
Claim claim(const char* name, Lambda holds) {
  return claim_of(name, +holds);
}

/// Generation was tuned on the first two sets, and the next two decided which of its parts stay.
/// Nothing may be tuned on the last.
std::vector<Claim> tuning_set();
std::vector<Claim> second_tuning_set();
std::vector<Claim> pruning_set();
std::vector<Claim> second_pruning_set();
std::vector<Claim> unseen_set();

}  // namespace claims
