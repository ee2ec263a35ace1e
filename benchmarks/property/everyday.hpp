// Shrinking problems after the bugs of everyday code, for each library's default generators. Each
// is a function that is true where the bug shows, with the simplest such input. The libraries order
// inputs differently, so a result also counts as minimal if it is no larger than that one.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "contest.hpp"
#include "inputs.hpp"

namespace everyday {

using namespace contest::inputs;
using Words = std::vector<Text>;

struct Size {
  std::size_t items = 0;  ///< Of all containers, with the bytes of text.
  double magnitude = 0;   ///< The total of all numbers, without their signs.

  template <class T>
  void add(const T& value) {
    if constexpr (std::is_same_v<T, Text>) {
      items += value.size();
    } else if constexpr (std::is_convertible_v<T, double>) {
      magnitude += std::fabs(static_cast<double>(value));
    } else if constexpr (requires { value.begin(); }) {
      items += value.size();
      for (const auto& item : value) add(item);
    } else if constexpr (requires { value.has_value(); }) {
      items += value ? 1 : 0;
      if (value) add(*value);
    } else {
      std::apply([&](const auto&... parts) { (add(parts), ...); }, value);
    }
  }

  template <class T>
  static Size of(const T& value) {
    Size size;
    size.add(value);
    return size;
  }
  auto operator<=>(const Size&) const = default;
};

enum class Verdict { passes, fails, is_minimal };

/// Each member draws one input, and judges it.
struct Problem {
  const char* name;
  std::function<Verdict(assay::Choices&)> with_assay;
  std::function<Verdict()> with_rapidcheck;
};

template <class Lambda, class Call = decltype(&Lambda::operator())>
struct InputOf;
template <class Lambda, class... Parameters>
struct InputOf<Lambda, bool (Lambda::*)(Parameters...) const> {
  using type = std::tuple<std::decay_t<Parameters>...>;
};

template <class Lambda>
Problem problem(const char* name, const typename InputOf<Lambda>::type& minimum, Lambda fails) {
  using Input = typename InputOf<Lambda>::type;
  if (!std::apply(fails, minimum)) throw assay::Error(Text(name) + ": its minimum does not fail");
  const auto judge = [=, least = Size::of(minimum)](const Input& input) {
    if (!std::apply(fails, input)) return Verdict::passes;
    return Size::of(input) <= least ? Verdict::is_minimal : Verdict::fails;
  };
  return {name, [=](assay::Choices& c) { return judge(c.draw<Input>()); },
          [=] { return judge(*rc::gen::arbitrary<Input>()); }};
}

/// The first set decided which shrink passes stay. Nothing may be tuned on the second.
std::vector<Problem> pruning_set();
std::vector<Problem> unseen_set();

}  // namespace everyday
