// Which types Assay can print, and by which of their traits. It goes by what a type can do, so that
// it needs none of the standard library's heavier headers, and takes look-alikes too.
#pragma once

#include <cstddef>
#include <iterator>
#include <ostream>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>

#include "assay/snapshot/aggregate.hpp"

namespace assay {

class Printer;

/// Specialise this, fully or with a constraint, to say how a type is printed. It wins over all
/// else.
///
///     template <>
///     struct assay::Print<Point> {
///       static void print(assay::Printer& out, const Point& point) {
///         out.open("Point").member("x", point.x).member("y", point.y).close();
///       }
///     };
template <class T>
struct Print {};

namespace detail {

template <template <std::size_t, class> class Part, class T, std::size_t... index>
Types<std::remove_cv_t<typename Part<index, T>::type>...> parts_by(std::index_sequence<index...>);

template <class T>
using Alternatives = decltype(parts_by<std::variant_alternative, T>(
    std::make_index_sequence<std::variant_size_v<T>>()));
template <class T>
using Elements =
    decltype(parts_by<std::tuple_element, T>(std::make_index_sequence<std::tuple_size_v<T>>()));

}  // namespace detail

namespace detail::printing {

template <class T, class... Others>
concept OneOf = (std::is_same_v<T, Others> || ...);
/// `char8_t`, or `char` under -fno-char8_t.
using Utf8Unit = decltype(u8' ');
template <class T>
concept Character = OneOf<T, char, wchar_t, Utf8Unit, char16_t, char32_t>;
#ifdef __SIZEOF_INT128__
__extension__ using Wide = unsigned __int128;
__extension__ using SignedWide = __int128;
#else
using Wide = unsigned long long;
using SignedWide = long long;
#endif
template <class T>
concept Integer = std::is_integral_v<T> || OneOf<T, Wide, SignedWide>;
template <class T>
using Pointee = std::remove_cvref_t<decltype(*std::declval<const T&>())>;
template <class T>
using Element = std::remove_cv_t<std::iter_value_t<decltype(std::begin(std::declval<const T&>()))>>;

template <class T>
concept Customised = requires(Printer& out, const T& value) { Print<T>::print(out, value); };
template <class T>
concept HasPrintTo = requires(const T& value, std::ostream* out) { PrintTo(value, out); };
template <class T>
concept CString = std::is_pointer_v<std::decay_t<T>> && Character<Pointee<T>>;
template <class T>
concept String = Character<typename T::value_type> &&
                 std::is_convertible_v<const T&, std::basic_string_view<typename T::value_type>>;
template <class T>
concept Path = requires(const T& path) { path.generic_string(); };
template <class T>
concept SmartPointer =
    requires(const T& pointer, typename T::element_type* raw) { raw = pointer.get(); };
template <class T>
concept Reference = !std::is_same_v<std::unwrap_reference_t<T>, T>;
template <class T>
concept Duration = requires(const T& time) { time.count() * T::period::num; };
template <class T>
concept TimePoint = requires(const T& time) { time.time_since_epoch(); };
template <class T>
concept Expected = requires(const T& result) { result.has_value(), result.error(); };
template <class T>
concept Optional = requires(const T& maybe) { maybe.has_value(), *maybe; };
template <class T>
concept Variant = requires { std::variant_size<T>::value; };
template <class T>
concept Tuple = requires { std::tuple_size<T>::value; };
template <class T>
concept Range = requires(const T& items) { std::begin(items) != std::end(items); } &&
                !std::is_same_v<Element<T>, T>;
template <class T>
concept Adaptor = requires(T& items, typename T::container_type) { items.pop(); };

// Only an operator written for the type counts: a stream's own would show a conversion to bool or
// an address. This one outranks an enumeration's conversion to a character.
struct NoOperator {};
template <class T>
  requires std::is_enum_v<T>
NoOperator operator<<(std::ostream&, const T&);
template <class T>
concept Streamable =
    !std::is_array_v<T> && !std::is_pointer_v<T> && requires(std::ostream& out, const T& value) {
      { operator<<(out, value) } -> std::convertible_to<std::ostream&>;
    };

template <class T, class... Around>
constexpr bool can_print();

template <class... Around, class... Parts>
constexpr bool can_print_all(Types<Parts...> /*parts*/) {
  return (can_print<std::remove_cvref_t<Parts>, Around...>() && ...);
}

// In the order of `print_any`. `Around` are the aggregates that T is in, since it may be one of
// them.
template <class T, class... Around>
constexpr bool can_print() {
  if constexpr (Customised<T> || HasPrintTo<T> || Integer<T> || std::is_floating_point_v<T> ||
                std::is_enum_v<T> || OneOf<T, std::nullptr_t, std::monostate> || CString<T> ||
                String<T> || Path<T> || Duration<T> || TimePoint<T> || OneOf<T, Around...>) {
    return true;
  } else if constexpr (SmartPointer<T> && !requires { typename Pointee<T>; }) {
    return false;
  } else if constexpr (SmartPointer<T>) {
    return can_print<Pointee<T>, Around...>();
  } else if constexpr (Reference<T>) {
    return can_print<std::remove_cv_t<typename T::type>, Around...>();
  } else if constexpr (Streamable<T>) {
    return true;
  } else if constexpr (Expected<T>) {
    using Value = std::remove_cvref_t<decltype(std::declval<const T&>().value())>;
    return (std::is_void_v<Value> || can_print<Value, Around...>()) &&
           can_print<std::remove_cvref_t<decltype(std::declval<const T&>().error())>, Around...>();
  } else if constexpr (Optional<T>) {
    return can_print<Pointee<T>, Around...>();
  } else if constexpr (Variant<T>) {
    return can_print_all<Around...>(Alternatives<T>());
  } else if constexpr (Range<T>) {
    return can_print<Element<T>, Around...>();
  } else if constexpr (Tuple<T>) {
    return can_print_all<Around...>(Elements<T>());
  } else if constexpr (Adaptor<T>) {
    return can_print<typename T::container_type, Around...>();
  } else if constexpr (Aggregate<T>) {
    return can_print_all<T, Around...>(MemberTypes<T>());
  } else {
    return false;
  }
}

}  // namespace detail::printing

template <class T>
concept Printable = detail::printing::can_print<std::remove_cvref_t<T>>();

}  // namespace assay
