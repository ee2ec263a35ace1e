// What a type is made of, as far as generators need to know. Standard types are known by their
// members, so that no header is included for a type that the user does not have.
#pragma once

#include <cstddef>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include "assay/base/compiler.hpp"
#include "assay/snapshot/aggregate.hpp"
#include "assay/snapshot/print.hpp"

/// Makes lookup search the global namespace for what ASSAY_DERIVE declared, whatever the type's
/// own.
struct AssayGlobalLookup {};

namespace assay::detail {

template <class T>
struct Tag : AssayGlobalLookup {};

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

template <class T>
concept OwningPointer = printing::SmartPointer<T> && requires(T& pointer) { pointer.reset(); };
template <class T>
concept FixedArray = printing::Tuple<T> && requires { typename T::value_type; };

// An aggregate has an element for each base and for each member of its own. They are counted by how
// many initialisers it takes. Every doubt counts too few, so that a whole list always compiles.
namespace counting {

// NOLINTBEGIN(google-explicit-constructor)
/// A base that has members, none of them declared in one of `Owners`.
template <class T, class... Owners>
struct UnlistedBase {
  template <class Base>
    requires(std::is_base_of_v<Base, T> && !std::is_same_v<Base, T> && std::is_aggregate_v<Base> &&
             !std::is_empty_v<Base> && !(std::is_base_of_v<Owners, Base> || ...))
  operator Base() const {
    ASSAY_DETAIL_UNREACHABLE();
  }
};
// NOLINTEND(google-explicit-constructor)

/// Only an element that takes anything, as std::any does, takes this.
struct Stranger {};

/// The most initialisers that T takes, from `count` on; 0 when none is found in `tries`.
template <class T, std::size_t count, std::size_t tries = 12>
constexpr std::size_t most_taken() {
  if constexpr (tries == 0) {
    return takes<T, count> ? count : 0;
  } else if constexpr (!takes<T, count>) {
    return most_taken<T, count + 1, tries - 1>();
  } else if constexpr (takes<T, count + 1>) {
    return most_taken<T, count + 1, tries - 1>();
  } else {
    return count;
  }
}

template <class T, std::size_t count, std::size_t place = 0>
constexpr std::size_t base_count() {
  if constexpr (place < count && takes<T, count, AnyBase<T>, place>) {
    return base_count<T, count, place + 1>();
  } else {
    return place;
  }
}

/// An array takes an initialiser for each of its items.
template <class T>
inline constexpr std::size_t width = 1;
template <class T, std::size_t size>
inline constexpr std::size_t width<T[size]> = size * width<T>;

/// Whether T has no more members of its own than fill `listed` initialisers.
template <class T, std::size_t listed>
constexpr bool has_no_more_than() {
  constexpr std::size_t too_slow = 4096;
  if constexpr (std::is_aggregate_v<T> && listed < too_slow) {
    constexpr std::size_t count = most_taken<T, listed>();
    if constexpr (count > listed) return count - base_count<T, count>() <= listed;
  }
  return true;
}

/// The class that declares a member; `Stranger` for one that has no pointer, as a bit-field.
template <class Pointer>
struct OwnerOf {
  using type = Stranger;
};
template <class T, class Class>
struct OwnerOf<T Class::*> {
  using type = Class;
};
template <class M>
using Owner = typename OwnerOf<decltype(M::pointer)>::type;

template <class Class, class T, class... M>
constexpr bool lists_members_of() {
  return has_no_more_than<Class,
                          (0 + ... +
                           (std::is_same_v<Owner<M>, Class> || !std::is_base_of_v<Owner<M>, T>
                                ? width<typename M::Type>
                                : 0))>();
}

template <class T, std::size_t count, class Probe, std::size_t... place>
constexpr bool has_base_for(std::index_sequence<place...> /*bases*/) {
  return ((takes<T, count, Probe, place> && !takes<T, count, Stranger, place>) || ...);
}

/// Whether the members `M` are all those of an aggregate T, with those of its bases.
template <class T, class... M>
constexpr bool lists_every_member() {
  if constexpr (!std::is_aggregate_v<T>) {
    return true;
  } else if constexpr (!lists_members_of<T, T, M...>() ||
                       !(lists_members_of<Owner<M>, T, M...>() && ...)) {
    return false;
  } else if constexpr ((std::is_base_of_v<Owner<M>, T> && ...)) {
    constexpr std::size_t count =
        most_taken<T, (0 + ... + std::size_t{std::is_same_v<Owner<M>, T>})>();
    return !has_base_for<T, count, UnlistedBase<T, Owner<M>...>>(
        std::make_index_sequence<base_count<T, count>()>());
  } else {
    return true;
  }
}

}  // namespace counting

template <class T, class... Seen>
constexpr bool can_show();

template <class... Seen, class... Parts>
constexpr bool can_show_all(Types<Parts...> /*parts*/) {
  return (can_show<std::remove_cvref_t<std::remove_all_extents_t<Parts>>, Seen...>() && ...);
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
    return can_show_all<T, Seen...>(decltype(MembersOf<T>::printed())());
  } else if constexpr (printing::Customised<T> || printing::HasPrintTo<T>) {
    return true;
  } else if constexpr (printing::SmartPointer<T>) {
    return can_show<printing::Pointee<T>, Seen...>();
  } else if constexpr (printing::Streamable<T>) {
    return true;
  } else if constexpr (printing::Variant<T>) {
    return can_show_all<Seen...>(Alternatives<T>());
  } else if constexpr (requires { requires !printing::Range<T> && Aggregate<T>; }) {
    return can_show_all<T, Seen...>(MemberTypes<T>());
  } else if constexpr (requires { typename T::value_type; }) {
    return can_show<std::remove_cv_t<typename T::value_type>, T, Seen...>();
  } else if constexpr (printing::Tuple<T>) {
    return can_show_all<Seen...>(Elements<T>());
  } else {
    return true;
  }
}

inline constexpr std::string_view unprintable_input =
    "/* cannot be printed: use ASSAY_DERIVE, operator<< or PrintTo */";

/// `value` as a failure shows it. Unlike a snapshot, it takes any type.
template <class T>
std::string input_text(const T& value) {
  if constexpr (can_show<T>()) {
    return assay::print(value);
  } else {
    return std::string(unprintable_input);
  }
}

}  // namespace assay::detail
