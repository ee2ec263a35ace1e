// Runs one problem through each library's whole engine, with one seed.
#pragma once

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <cstdint>
#include <optional>
#include <string>

#include "assay/base/error.hpp"
#include "assay/property/check.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/process.hpp"
#include "assay/system/shared_memory.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"

namespace contest {

namespace detail = assay::detail;

/// One T that forked processes share.
template <class T>
class Shared {
 public:
  T& operator*() const { return *reinterpret_cast<T*>(memory_.data()); }

 private:
  detail::os::SharedMemory memory_{sizeof(T)};
};

struct Result {
  std::optional<std::string> input;  ///< What the failure shrank to, if one was found.
  std::int64_t calls = 0;            ///< Of the body, after the first failure.
};

/// Calls `run` with each seed from 1, in a process whose ASSAY_SEED it is.
inline void for_each_seed(std::uint64_t seeds, detail::FunctionRef<void(std::uint64_t)> run) {
  rc::detail::configuration();  // It announces itself once in each process that loads it.
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    if (auto child = detail::os::fork_child()) {
      if (!child->wait().succeeded()) throw assay::Error("a run of the benchmark crashed");
      continue;
    }
    detail::os::set_variable("ASSAY_SEED", std::to_string(seed));
    run(seed);
    detail::os::exit_now(0);
  }
}

/// Counts the calls after the first failure.
inline bool count_call(std::int64_t& calls, bool fails) {
  if (calls > 0 || fails) ++calls;
  return fails;
}

template <class Problem>
Result with_assay(std::int64_t cases, std::int64_t shrinks = 10'000) {
  using Input = typename Problem::Input;
  const Shared<std::int64_t> calls;
  const auto body = [&](const Input& input, assay::Choices& c) {
    c.assume(Problem::valid(input));
    if (count_call(*calls, Problem::fails(input))) detail::fail({.message = "falsified"});
  };
  const auto generator = [](assay::Choices& c) { return Problem::draw(c); };
  const auto test = [&] {
    detail::Signature<void(const Input&, assay::Choices&)>::template check<true>(
        body, {.generator = generator, .cases = cases, .shrinks = shrinks}, {}, {});
  };
  const detail::Outcome outcome = detail::isolate(test, {.name = Problem::name});
  if (*calls == 0) return {};
  return {outcome.property.value().input.at(0), *calls - 1};
}

inline rc::detail::TestResult run_rapidcheck(const rc::detail::Property& property,
                                             std::uint64_t seed, int cases, bool shrinks) {
  rc::detail::TestParams params;
  params.seed = seed;
  params.maxSuccess = cases;
  params.disableShrinking = !shrinks;
  rc::detail::TestListenerAdapter silent;
  return rc::detail::checkProperty(property, {}, params, silent);
}

template <class Problem>
Result with_rapidcheck(const rc::Gen<typename Problem::Input>& generator, std::uint64_t seed,
                       int cases, bool shrinks = true) {
  Result result;
  const auto body = [&] {
    const typename Problem::Input input = *generator;
    RC_PRE(Problem::valid(input));
    if (!count_call(result.calls, Problem::fails(input))) return true;
    result.input = assay::print(input);
    return false;
  };
  run_rapidcheck(rc::detail::toProperty(body), seed, cases, shrinks);
  if (result.calls > 0) --result.calls;
  return result;
}

}  // namespace contest
