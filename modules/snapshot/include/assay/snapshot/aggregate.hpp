// The members of an aggregate, with no macro. They are counted by how many initialisers it takes,
// and reached by a structured binding. A binding of the wrong size is an error that nothing can
// catch, so in any doubt a type is no Aggregate.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include "assay/base/compiler.hpp"

namespace assay::detail {

template <class... T>
struct Types {};

namespace counting {

// NOLINTBEGIN(google-explicit-constructor)
struct AnyElement {
  template <class Element>
  operator Element() const {
    ASSAY_DETAIL_UNREACHABLE();
  }
  template <class Element>
  operator Element&() const volatile {
    ASSAY_DETAIL_UNREACHABLE();
  }
};

template <class T>
struct AnyBase {
  template <class Base>
    requires(std::is_base_of_v<Base, T> && !std::is_same_v<Base, T>)
  operator Base() const {
    ASSAY_DETAIL_UNREACHABLE();
  }
};

struct AnyUnion {
  template <class Union>
    requires std::is_union_v<Union>
  operator Union() const {
    ASSAY_DETAIL_UNREACHABLE();
  }
};

/// For a member that `{}` cannot make.
struct AnyWithoutDefault {
  template <class Element>
    requires(std::is_class_v<Element> && !std::is_default_constructible_v<Element>)
  operator Element() const {
    ASSAY_DETAIL_UNREACHABLE();
  }
};
// NOLINTEND(google-explicit-constructor)

template <class T, class Probe, std::size_t place, std::size_t... index>
constexpr bool takes_each(std::index_sequence<index...> /*elements*/) {
  return requires { T{std::conditional_t<index == place, Probe, AnyElement>()...}; };
}
/// Whether T takes `count` initialisers, with a `Probe` at `place`.
template <class T, std::size_t count, class Probe = AnyElement, std::size_t place = 0>
inline constexpr bool takes = takes_each<T, Probe, place>(std::make_index_sequence<count>());

template <std::size_t>
using Nth = AnyElement;

inline constexpr std::size_t most_members = 32;
inline constexpr std::size_t uncounted = most_members + 1;

// An array takes an initialiser for each of its items, unless they are in braces.

/// Whether the initialiser between `before` and `after` is a whole member's.
template <class T, std::size_t... before, std::size_t... after>
constexpr bool is_whole(std::index_sequence<before...>, std::index_sequence<after...>) {
  if constexpr (requires { T{Nth<before>()..., {}, Nth<after>()...}; }) {
    return true;
  } else {
    return requires { T{Nth<before>()..., {AnyWithoutDefault()}, Nth<after>()...}; };
  }
}

template <class T, std::size_t... index>
constexpr bool has_plain_members(std::index_sequence<index...>) {
  constexpr std::size_t count = sizeof...(index);
  if constexpr (!takes<T, count> || takes<T, count + 1>) {
    return false;
  } else if constexpr (requires { T{Nth<index>()..., {}}; }) {
    return false;
  } else {
    return ((is_whole<T>(std::make_index_sequence<index>(),
                         std::make_index_sequence<count - index - 1>()) &&
             !takes<T, count, AnyUnion, index>)&&...);
  }
}

template <class T, std::size_t... before>
constexpr bool has_union_after(std::index_sequence<before...>) {
  return requires { T{{Nth<before>()}..., AnyUnion()}; };
}

/// Not every class can be made from `{anything}`, so this is the second try.
template <class T, std::size_t... index>
constexpr bool has_braced_members(std::index_sequence<index...>) {
  if constexpr (
      !requires { T{{Nth<index>()}...}; } ||
      requires {
        T{{Nth<index>()}..., {}};
      } || !std::is_default_constructible_v<T>) {
    return false;
  } else {
    return !(has_union_after<T>(std::make_index_sequence<index>()) || ...);
  }
}

template <class T, std::size_t count = 0>
constexpr std::size_t count_braced() {
  if constexpr (count == uncounted || has_braced_members<T>(std::make_index_sequence<count>())) {
    return count;
  } else {
    return count_braced<T, count + 1>();
  }
}

template <class T, std::size_t count = 0>
constexpr std::size_t count_members() {
  if constexpr (count == uncounted) {
    return takes<T, 1, AnyBase<T>> ? uncounted : count_braced<T>();
  } else if constexpr (has_plain_members<T>(std::make_index_sequence<count>())) {
    return count > 0 && takes<T, count, AnyBase<T>> ? uncounted : count;
  } else {
    return count_members<T, count + 1>();
  }
}

}  // namespace counting

template <class T>
inline constexpr std::size_t member_count = counting::count_members<T>();

/// One with no base, union or reference to a variable, and with up to 32 members.
template <class T>
concept Aggregate =
    std::is_class_v<T> && requires { sizeof(T); } && std::is_aggregate_v<T> &&
    !requires { std::tuple_size<T>::value; } && (member_count<T> != counting::uncounted);

template <class T, class Use>
constexpr auto bind_members(std::integral_constant<std::size_t, 0>, const T&, Use use) {
  return use(Types<>());
}

// clang-format off
#define ASSAY_DETAIL_1(f) f(m1)
#define ASSAY_DETAIL_2(f) ASSAY_DETAIL_1(f), f(m2)
#define ASSAY_DETAIL_3(f) ASSAY_DETAIL_2(f), f(m3)
#define ASSAY_DETAIL_4(f) ASSAY_DETAIL_3(f), f(m4)
#define ASSAY_DETAIL_5(f) ASSAY_DETAIL_4(f), f(m5)
#define ASSAY_DETAIL_6(f) ASSAY_DETAIL_5(f), f(m6)
#define ASSAY_DETAIL_7(f) ASSAY_DETAIL_6(f), f(m7)
#define ASSAY_DETAIL_8(f) ASSAY_DETAIL_7(f), f(m8)
#define ASSAY_DETAIL_9(f) ASSAY_DETAIL_8(f), f(m9)
#define ASSAY_DETAIL_10(f) ASSAY_DETAIL_9(f), f(m10)
#define ASSAY_DETAIL_11(f) ASSAY_DETAIL_10(f), f(m11)
#define ASSAY_DETAIL_12(f) ASSAY_DETAIL_11(f), f(m12)
#define ASSAY_DETAIL_13(f) ASSAY_DETAIL_12(f), f(m13)
#define ASSAY_DETAIL_14(f) ASSAY_DETAIL_13(f), f(m14)
#define ASSAY_DETAIL_15(f) ASSAY_DETAIL_14(f), f(m15)
#define ASSAY_DETAIL_16(f) ASSAY_DETAIL_15(f), f(m16)
#define ASSAY_DETAIL_17(f) ASSAY_DETAIL_16(f), f(m17)
#define ASSAY_DETAIL_18(f) ASSAY_DETAIL_17(f), f(m18)
#define ASSAY_DETAIL_19(f) ASSAY_DETAIL_18(f), f(m19)
#define ASSAY_DETAIL_20(f) ASSAY_DETAIL_19(f), f(m20)
#define ASSAY_DETAIL_21(f) ASSAY_DETAIL_20(f), f(m21)
#define ASSAY_DETAIL_22(f) ASSAY_DETAIL_21(f), f(m22)
#define ASSAY_DETAIL_23(f) ASSAY_DETAIL_22(f), f(m23)
#define ASSAY_DETAIL_24(f) ASSAY_DETAIL_23(f), f(m24)
#define ASSAY_DETAIL_25(f) ASSAY_DETAIL_24(f), f(m25)
#define ASSAY_DETAIL_26(f) ASSAY_DETAIL_25(f), f(m26)
#define ASSAY_DETAIL_27(f) ASSAY_DETAIL_26(f), f(m27)
#define ASSAY_DETAIL_28(f) ASSAY_DETAIL_27(f), f(m28)
#define ASSAY_DETAIL_29(f) ASSAY_DETAIL_28(f), f(m29)
#define ASSAY_DETAIL_30(f) ASSAY_DETAIL_29(f), f(m30)
#define ASSAY_DETAIL_31(f) ASSAY_DETAIL_30(f), f(m31)
#define ASSAY_DETAIL_32(f) ASSAY_DETAIL_31(f), f(m32)
#define ASSAY_DETAIL_BINDING(count)                                                               \
  template <class T, class Use>                                                                   \
  constexpr auto bind_members(std::integral_constant<std::size_t, count>, const T& all, Use use) { \
    const auto& [ASSAY_DETAIL_##count(ASSAY_DETAIL_NAME)] = all;                                  \
    return use(Types<ASSAY_DETAIL_##count(ASSAY_DETAIL_TYPE)>(),                                  \
               ASSAY_DETAIL_##count(ASSAY_DETAIL_NAME));                                          \
  }
#define ASSAY_DETAIL_NAME(member) member
#define ASSAY_DETAIL_TYPE(member) decltype(member)
ASSAY_DETAIL_BINDING(1) ASSAY_DETAIL_BINDING(2) ASSAY_DETAIL_BINDING(3) ASSAY_DETAIL_BINDING(4)
ASSAY_DETAIL_BINDING(5) ASSAY_DETAIL_BINDING(6) ASSAY_DETAIL_BINDING(7) ASSAY_DETAIL_BINDING(8)
ASSAY_DETAIL_BINDING(9) ASSAY_DETAIL_BINDING(10) ASSAY_DETAIL_BINDING(11) ASSAY_DETAIL_BINDING(12)
ASSAY_DETAIL_BINDING(13) ASSAY_DETAIL_BINDING(14) ASSAY_DETAIL_BINDING(15) ASSAY_DETAIL_BINDING(16)
ASSAY_DETAIL_BINDING(17) ASSAY_DETAIL_BINDING(18) ASSAY_DETAIL_BINDING(19) ASSAY_DETAIL_BINDING(20)
ASSAY_DETAIL_BINDING(21) ASSAY_DETAIL_BINDING(22) ASSAY_DETAIL_BINDING(23) ASSAY_DETAIL_BINDING(24)
ASSAY_DETAIL_BINDING(25) ASSAY_DETAIL_BINDING(26) ASSAY_DETAIL_BINDING(27) ASSAY_DETAIL_BINDING(28)
ASSAY_DETAIL_BINDING(29) ASSAY_DETAIL_BINDING(30) ASSAY_DETAIL_BINDING(31) ASSAY_DETAIL_BINDING(32)
    // clang-format on

    /// Returns `use(types, members...)`. The members are const, and a bit-field is a copy.
    template <class T, class Use>
    constexpr auto with_members(const T& value, Use use) {
  return bind_members(std::integral_constant<std::size_t, member_count<T>>(), value, use);
}

struct TakeTypes {
  template <class... M>
  constexpr Types<std::remove_cv_t<M>...> operator()(Types<M...>, const auto&...) const {
    return {};
  }
};
template <class T>
using MemberTypes = decltype(with_members(std::declval<const T&>(), TakeTypes()));

template <std::size_t index, class First, class... Rest>
constexpr const auto& nth_of(const First& first, const Rest&... rest) {
  if constexpr (index == 0) {
    return first;
  } else {
    return nth_of<index - 1>(rest...);
  }
}

// A function's signature spells its template's arguments: a type, or the address of a member.

template <class T>
constexpr const char* signature_with() {
  return ASSAY_DETAIL_SIGNATURE;
}
template <auto address>
constexpr const char* signature_with() {
  return ASSAY_DETAIL_SIGNATURE;
}

/// The signature from where it starts to spell T.
template <class T>
constexpr std::string_view spelling_of() {
  constexpr std::size_t start = std::string_view(signature_with<double>()).find("double");
  return signature_with<T>() + start;
}

/// A T that is never made, for the addresses of its members.
template <class T>
union Unmade {
  constexpr Unmade() : nothing() {}
  ~Unmade() {}
  char nothing;
  T value;
};
template <class T>
inline Unmade<T> unmade;

template <class M>
struct Address {
  const M* of;
};

template <std::size_t index>
struct TakeAddress {
  template <class... M>
  constexpr auto operator()(auto /*types*/, const M&... members) const {
    const auto& member = nth_of<index>(members...);
    return Address<std::remove_cvref_t<decltype(member)>>{__builtin_addressof(member)};
  }
};

/// Empty where the compiler cannot tell, as for a bit-field.
template <class T, std::size_t index>
constexpr std::string_view member_signature() {
  if constexpr (requires {
                  signature_with<with_members(unmade<T>.value, TakeAddress<index>())>();
                }) {
    return signature_with<with_members(unmade<T>.value, TakeAddress<index>())>();
  } else {
    return {};
  }
}

/// The type's own name, with no scope or template arguments. Empty if it has none.
std::string_view type_name_in(std::string_view spelling);
std::string_view member_name_in(std::string_view signature);

}  // namespace assay::detail
