// The types of the inputs of claims and problems, which both libraries can generate.
#pragma once

#include <rapidcheck.h>

#include <cmath>
#include <optional>

#include "assay/property/arbitrary.hpp"

namespace contest::inputs {

using Ints = std::vector<int>;
using Text = std::string;
using Bytes = std::vector<std::uint8_t>;
using Wide = std::int64_t;

template <int low, int high>
struct Int {
  int value;
  operator int() const { return value; }  // NOLINT(google-explicit-constructor)
};

template <int highest_power_of_ten>
struct Real {
  double value;
  operator double() const { return value; }  // NOLINT(google-explicit-constructor)
};

}  // namespace contest::inputs

template <int low, int high>
struct assay::Arbitrary<contest::inputs::Int<low, high>> {
  static contest::inputs::Int<low, high> draw(Choices& c) { return {c.integer(low, high)}; }
};
template <int power>
struct assay::Arbitrary<contest::inputs::Real<power>> {
  static contest::inputs::Real<power> draw(Choices& c) {
    return {c.real(0, std::pow(10.0, power))};
  }
};

template <int low, int high>
struct rc::Arbitrary<contest::inputs::Int<low, high>> {
  static auto arbitrary() {
    return gen::construct<contest::inputs::Int<low, high>>(
        gen::resize(100, gen::inRange(low, high + 1)));
  }
};
template <class T>
struct rc::Arbitrary<std::optional<T>> {
  static auto arbitrary() {
    return gen::map(gen::arbitrary<Maybe<T>>(), [](const Maybe<T>& drawn) {
      return drawn ? std::optional(*drawn) : std::nullopt;
    });
  }
};
template <int power>
struct rc::Arbitrary<contest::inputs::Real<power>> {
  static auto arbitrary() {
    return gen::map(gen::resize(100, gen::inRange(0, 1 << 30)), [](int share) {
      return contest::inputs::Real<power>{share * 0x1p-30 * std::pow(10.0, power)};
    });
  }
};
