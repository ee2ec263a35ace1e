// Numbers from a range, and optional values, as types that both libraries can generate.
#pragma once

#include <rapidcheck.h>

#include <cmath>
#include <optional>

#include "assay/property/arbitrary.hpp"

namespace contest {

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

}  // namespace contest

template <int low, int high>
struct assay::Arbitrary<contest::Int<low, high>> {
  static contest::Int<low, high> draw(Choices& c) { return {c.integer(low, high)}; }
};
template <int power>
struct assay::Arbitrary<contest::Real<power>> {
  static contest::Real<power> draw(Choices& c) { return {c.real(0, std::pow(10.0, power))}; }
};

template <int low, int high>
struct rc::Arbitrary<contest::Int<low, high>> {
  static auto arbitrary() {
    return gen::construct<contest::Int<low, high>>(gen::resize(100, gen::inRange(low, high + 1)));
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
struct rc::Arbitrary<contest::Real<power>> {
  static auto arbitrary() {
    return gen::map(gen::resize(100, gen::inRange(0, 1 << 30)), [](int share) {
      return contest::Real<power>{share * 0x1p-30 * std::pow(10.0, power)};
    });
  }
};
