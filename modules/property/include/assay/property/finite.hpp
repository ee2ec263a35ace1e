// Whether a recursive type has a value that ends, and which alternative of a variant leads to it.
// Draws of zero must end every recursion, so that alternative is the one that zero stands for.
#pragma once

#include <algorithm>
#include <cstddef>

#include "assay/property/shape.hpp"

namespace assay::detail {

inline constexpr int endless = 1 << 20;

/// How a variant that is met on the way is taken.
enum class Way { shortest, first_ending };

template <Way way, class T, class... Inside>
constexpr int height();

template <Way way, class... Inside, class... Parts>
constexpr int tallest(Types<Parts...> /*parts*/) {
  return std::max({0, height<way, Parts, Inside...>()...});
}

/// The first of `Parts` that need not contain `Variant`, or 0.
template <class Variant, class... Parts>
constexpr std::size_t first_ending(Types<Parts...> /*parts*/) {
  const bool ends[] = {height<Way::shortest, Parts, Variant>() < endless...};
  return static_cast<std::size_t>(std::find(ends, ends + sizeof...(Parts), true) - ends) %
         sizeof...(Parts);
}

struct Lowest {
  std::size_t index;
  int height;
};

template <class... Inside, class... Parts>
constexpr Lowest lowest(Types<Parts...> /*parts*/) {
  const int heights[] = {height<Way::shortest, Parts, Inside...>()...};
  const int* found = std::min_element(heights, heights + sizeof...(Parts));
  return {static_cast<std::size_t>(found - heights), *found};
}

/// How deeply a T must nest, or at least `endless` if it must contain itself or one of `Inside`.
template <Way way, class T, class... Inside>
constexpr int height() {
  if constexpr (printing::OneOf<T, Inside...>) {
    return endless;
  } else if constexpr (DerivedStruct<T>) {
    return 1 + tallest<way, T, Inside...>(typename MembersOf<T>::Drawn());
  } else if constexpr (OwningPointer<T>) {
    return height<way, std::remove_cv_t<typename T::element_type>, Inside...>();
  } else if constexpr (printing::Variant<T> && way == Way::shortest) {
    return 1 + lowest<T, Inside...>(Alternatives<T>()).height;
  } else if constexpr (printing::Variant<T>) {
    using First = std::variant_alternative_t<first_ending<T>(Alternatives<T>()), T>;
    return 1 + height<way, First, T, Inside...>();
  } else if constexpr (FixedArray<T>) {
    return std::tuple_size_v<T> == 0 ? 0 : height<way, typename T::value_type, Inside...>();
  } else if constexpr (printing::Tuple<T>) {
    return tallest<way, Inside...>(Elements<T>());
  } else {
    return 0;
  }
}

template <class T>
constexpr bool has_finite_value() {
  return height<Way::shortest, T>() < endless;
}

template <class Variant>
constexpr std::size_t simplest_alternative() {
  // Two variants can each end through the other. Then only the shortest way is sure to end.
  if constexpr (height<Way::first_ending, Variant>() < endless) {
    return first_ending<Variant>(Alternatives<Variant>());
  } else {
    return lowest<Variant>(Alternatives<Variant>()).index;
  }
}

}  // namespace assay::detail
