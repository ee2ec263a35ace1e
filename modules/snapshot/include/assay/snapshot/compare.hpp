// Whether two values are the same, for EXPECT_SAME. A type's own `==` decides. The standard
// library's wrappers and containers are opened instead, since their `==` compares pointers by
// address, and does not compile for items that have none.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <variant>

#include "assay/snapshot/print.hpp"

namespace assay::detail::comparing {

using namespace printing;

/// The pointers that were followed to get here. To meet a pair again is to have gone round a cycle.
struct Followed {
  const volatile void* a;
  const volatile void* b;
  const Followed* outer;
};

template <class A, class B>
bool same(const A& a, const B& b, const Followed* way = nullptr);

template <class T>
constexpr bool is_standard() {
  const std::string_view name = spelling_of<T>();
  return name.starts_with("std::") || name.starts_with("class std::") ||
         name.starts_with("struct std::");
}

/// An `==` that was written for them: none that converts both to bool.
template <class A, class B>
concept OwnEquality = (std::is_class_v<A> && !is_standard<A>()) &&
                      (
                          requires(const A& a, const B& b) { a.operator==(b); } ||
                          requires(const A& a, const B& b) { operator==(a, b); });
template <class T>
concept Text = CString<T> || String<T>;
template <class T>
concept Pointer = SmartPointer<T> && requires { sizeof(Pointee<T>); };
template <class T>
concept Keyed = requires(const T& items, const typename T::key_type& key) {
  typename T::insert_return_type;
  items.find(key);
} && !Pointer<typename T::key_type>;
template <class T>
concept Listed = requires(const T& value) { Print<T>::same(value, value, nullptr); };
/// Its members can all be compared, or else nothing would tell more.
template <class T>
concept Memberwise = Aggregate<T> && (!Printable<T> || can_print_all<T>(MemberTypes<T>()));

/// Its printer may show more than its items, as a matrix's shows its shape.
template <class T>
concept ByPrinter =
    std::is_class_v<T> && Printable<T> &&
    (Adaptor<T> || (!is_standard<T>() && (Customised<T> || HasPrintTo<T> || Streamable<T> ||
                                          Path<T> || Duration<T> || TimePoint<T>)));

template <class A, class B>
bool same_text(const A& a, const B& b) {
  const auto view = []<class T>(const T& text) {
    if constexpr (CString<T>) {
      const auto* start = text;
      return std::pair(start != nullptr,
                       start != nullptr ? view_of(text) : decltype(view_of(text))());
    } else {
      return std::pair(true, std::basic_string_view<typename T::value_type>(text));
    }
  };
  return view(a) == view(b);
}

template <class A, class B>
bool same_pointee(const A* a, const B* b, const Followed* way) {
  if (a == nullptr || b == nullptr) return a == nullptr && b == nullptr;
  for (const Followed* earlier = way; earlier != nullptr; earlier = earlier->outer) {
    if (earlier->a == a && earlier->b == b) return true;
  }
#ifdef __cpp_rtti
  if constexpr (std::is_polymorphic_v<A> && std::is_polymorphic_v<B>) {
    if (typeid(*a) != typeid(*b)) return false;
  }
#endif
  const Followed here{a, b, way};
  return same(*a, *b, &here);
}

template <class A, class B>
bool same_items(const A& a, const B& b, const Followed* way) {
  auto other = std::begin(b);
  if constexpr (Keyed<A> && std::is_same_v<A, B>) {
    for (const auto& item : a) {
      if constexpr (requires { typename A::mapped_type; }) {
        other = b.find(item.first);
      } else {
        other = b.find(item);
      }
      if (other == b.end() || !same(item, *other, way)) return false;
    }
    return a.size() == b.size();
  } else if constexpr (
      requires { typename A::hasher; } || requires { typename B::hasher; } ||
      requires { requires Pointer<typename A::key_type>; }) {
    // Their order means nothing.
    const auto count = [&](const auto& items, const auto& wanted) {
      std::size_t found = 0;
      for (const auto& item : items) found += same(item, wanted, way) ? 1U : 0U;
      return found;
    };
    for (const auto& item : a) {
      if (count(a, item) != count(b, item)) return false;
    }
    return std::size(a) == std::size(b);
  } else {
    for (auto at = std::begin(a); at != std::end(a); ++at, ++other) {
      if (other == std::end(b) || !same<Element<A>, Element<B>>(*at, *other, way)) return false;
    }
    return other == std::end(b);
  }
}

template <class A, class B, std::size_t... index>
bool same_parts([[maybe_unused]] const A& a, [[maybe_unused]] const B& b,
                [[maybe_unused]] const Followed* way, std::index_sequence<index...> /*parts*/) {
  using std::get;
  if constexpr (Variant<A>) {
    return a.index() == b.index() &&
           ((a.index() != index || same(get<index>(a), get<index>(b), way)) && ...);
  } else {
    return (same(get<index>(a), get<index>(b), way) && ...);
  }
}

template <class T>
bool same_members(const T& a, const T& b, const Followed* way) {
  return with_members(a, [&](auto /*types*/, const auto&... ours) {
    return with_members(
        b, [&](auto /*types*/, const auto&... theirs) { return (same(ours, theirs, way) && ...); });
  });
}

template <class A, class B>
bool same(const A& a, const B& b, [[maybe_unused]] const Followed* way) {
  constexpr bool alike = std::is_same_v<A, B>;
  if constexpr (OwnEquality<A, B>) {
    return static_cast<bool>(a == b);
  } else if constexpr (Integer<A> && Integer<B>) {
    return (a < A(1) && a != A(0)) == (b < B(1) && b != B(0)) &&
           static_cast<Wide>(a) == static_cast<Wide>(b);
  } else if constexpr (std::is_arithmetic_v<A> && std::is_arithmetic_v<B>) {
    const auto x = static_cast<long double>(a);
    const auto y = static_cast<long double>(b);
    return (x <= y && y <= x) ||
           (!(x <= x) && !(y <= y));  // NOLINT(misc-redundant-expression): NaN
  } else if constexpr (Text<A> && Text<B>) {
    return same_text(a, b);
  } else if constexpr (Pointer<A> && Pointer<B>) {
    return same_pointee(a.get(), b.get(), way);
  } else if constexpr (Reference<A> && alike) {
    return same(a.get(), b.get(), way);
  } else if constexpr (alike && Listed<A>) {
    return Print<A>::same(a, b, way);
  } else if constexpr (alike && Memberwise<A>) {
    return same_members(a, b, way);
  } else if constexpr (alike && ByPrinter<A>) {
    return print(a) == print(b);
  } else if constexpr (alike && Expected<A>) {
    if (a.has_value() != b.has_value()) return false;
    if (!a.has_value()) return same(a.error(), b.error(), way);
    if constexpr (std::is_void_v<decltype(a.value())>) {
      return true;
    } else {
      return same(a.value(), b.value(), way);
    }
  } else if constexpr (Optional<A> && Optional<B>) {
    return a.has_value() == b.has_value() && (!a.has_value() || same(*a, *b, way));
  } else if constexpr (Optional<A> && !(std::is_empty_v<B> && is_standard<B>())) {
    return a.has_value() && same(*a, b, way);
  } else if constexpr (Optional<B> && !Optional<A>) {
    return same(b, a, way);
  } else if constexpr (alike && Variant<A>) {
    return same_parts(a, b, way, std::make_index_sequence<std::variant_size_v<A>>());
  } else if constexpr (printing::Range<A> && printing::Range<B> && !Path<A>) {
    return same_items(a, b, way);
  } else if constexpr (Tuple<A> && Tuple<B>) {
    static_assert(std::tuple_size_v<A> == std::tuple_size_v<B>, "These tuples differ in size.");
    return same_parts(a, b, way, std::make_index_sequence<std::tuple_size_v<A>>());
  } else if constexpr (requires { a == b; }) {
    return static_cast<bool>(a == b);
  } else if constexpr (!alike && std::is_convertible_v<const B&, A>) {
    return same<A, A>(a, b, way);
  } else {
    static_assert(!alike && std::is_convertible_v<const A&, B>,
                  "Assay cannot compare these values. Give their type an operator==, or make it "
                  "printable.");
    if constexpr (!alike) return same<B, B>(a, b, way);
  }
}

}  // namespace assay::detail::comparing
