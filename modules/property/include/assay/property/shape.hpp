// What a type is made of, as far as generators need to know. Standard types are known by their
// members, so that no header is included for a type that the user does not have.
#pragma once

#include <cstddef>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include "assay/snapshot/print.hpp"

/// Makes lookup search the global namespace for what ASSAY_DERIVE declared, whatever the type's
/// own.
struct AssayGlobalLookup {};

namespace assay::detail {

template <class T>
struct Tag : AssayGlobalLookup {};

template <class... T>
struct Types {};

template <class T>
concept DerivedStruct = requires { assay_members(Tag<T>{}, 0); };
template <class T>
concept DerivedEnum = requires { assay_enumerators(Tag<T>{}); };

/// One member that ASSAY_DERIVE listed. `draw` takes the Choices.
template <class T, class Pointer, class Draw, bool by_own_generator>
struct Member {
  using Type = T;
  static constexpr bool has_own_generator = by_own_generator;

  const char* name;
  Pointer pointer;
  Draw draw;
};

template <class T>
using MembersOf = decltype(assay_members(Tag<T>{}, 0));

template <template <std::size_t, class> class Part, class T, std::size_t... index>
Types<std::remove_cv_t<typename Part<index, T>::type>...> parts_by(std::index_sequence<index...>);

template <class T>
using Alternatives = decltype(parts_by<std::variant_alternative, T>(
    std::make_index_sequence<std::variant_size_v<T>>()));
template <class T>
using Elements =
    decltype(parts_by<std::tuple_element, T>(std::make_index_sequence<std::tuple_size_v<T>>()));

template <class T>
concept OwningPointer = printing::SmartPointer<T> && requires(T& pointer) { pointer.reset(); };
template <class T>
concept FixedArray = printing::Tuple<T> && requires { typename T::value_type; };

template <class T, class... Seen>
constexpr bool can_show();

template <class... Seen, class... Parts>
constexpr bool can_show_all(Types<Parts...> /*parts*/) {
  return (can_show<Parts, Seen...>() && ...);
}

/// Printable looks no deeper than a derived type, whose printer refuses members it cannot print.
template <class T, class... Seen>
constexpr bool can_show() {
  if constexpr (std::is_void_v<T>) {
    return true;  // What an expected<void, E> holds.
  } else if constexpr (!Printable<T>) {
    return false;
  } else if constexpr (!std::is_class_v<T> || printing::String<T> || printing::OneOf<T, Seen...>) {
    return true;
  } else if constexpr (DerivedStruct<T>) {
    return can_show_all<T, Seen...>(typename MembersOf<T>::All());
  } else if constexpr (printing::Customised<T> || printing::HasPrintTo<T>) {
    return true;
  } else if constexpr (printing::SmartPointer<T>) {
    return can_show<printing::Pointee<T>, Seen...>();
  } else if constexpr (printing::Streamable<T>) {
    return true;
  } else if constexpr (printing::Variant<T>) {
    return can_show_all<Seen...>(Alternatives<T>());
  } else if constexpr (requires { typename T::value_type; }) {
    return can_show<std::remove_cv_t<typename T::value_type>, T, Seen...>();
  } else if constexpr (printing::Tuple<T>) {
    return can_show_all<Seen...>(Elements<T>());
  } else {
    return true;
  }
}

/// `value` as a failure shows it. Unlike a snapshot, it takes any type.
template <class T>
std::string input_text(const T& value) {
  if constexpr (can_show<T>()) {
    return assay::print(value);
  } else {
    return "/* cannot be printed: use ASSAY_DERIVE, operator<< or PrintTo */";
  }
}

}  // namespace assay::detail
