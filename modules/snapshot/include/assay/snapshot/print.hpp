// Values as text, much as one would write them in C++. Snapshots keep this text, so it is a stored
// format: the same on every compiler and run, with nothing cut short, rounded or shown as raw
// memory. A type that cannot be shown on those terms is not Printable.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <ostream>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>

#include "assay/base/function_ref.hpp"
#include "assay/snapshot/printable.hpp"

namespace assay {

namespace detail {
struct PrintedParts;
}

/// Collects the parts of a value, and lays them out afterwards.
class Printer {
 public:
  /// Adds `text` as it is.
  Printer& text(std::string_view text);
  /// Adds any Printable value.
  template <class T>
  Printer& value(const T& value);

  /// Starts `type{ ... }`. Throws Error past 2,000 levels, as for a value that contains itself.
  Printer& open(std::string_view type = {});
  /// Starts the next item in the braces, for `text`, `value` or `open` to fill.
  Printer& next();
  template <class T>
  Printer& item(const T& item) {
    return next().value(item);
  }
  /// The item `.name = value`.
  template <class T>
  Printer& member(std::string_view name, const T& member) {
    return next().text(".").text(name).text(" = ").value(member);
  }
  Printer& close();
  /// As `close`, for items that have no order of their own.
  Printer& close_sorted();

  std::string one_line() const;
  /// With an item a line wherever that reads better. It has no final line end.
  std::string multi_line() const;

 private:
  friend struct detail::PrintedParts;
  std::string parts_;
  int depth_ = 0;
};

namespace detail {

/// `text` as an ordinary C++ string literal, with all that is invisible escaped.
std::string quote(std::string_view text);

/// A value that was printed on one line, by Assay or GoogleTest, with an item a line wherever it is
/// too wide. With `fills`, short items share lines. The text may have been cut short.
std::string indented(std::string_view one_line, bool fills);

namespace printing {

std::string integer(bool negative, std::uint64_t high, std::uint64_t low);
std::string real(float value);
std::string real(double value);
std::string real(long double value);
std::string byte(std::byte value);
/// A literal of code units that are `width` bytes wide, between `mark`s.
std::string characters(std::u32string_view units, std::size_t width, char mark);
std::string duration_unit(std::intmax_t numerator, std::intmax_t denominator);
/// What `write` puts on a stream that rounds no float unless it is told to.
std::string streamed(FunctionRef<void(std::ostream&)> write);

/// Opens the braces of a map, whose items a difference then names by their keys.
void open_entries(Printer& out);
/// Starts the next item, with the member's name if `signature` has it.
Printer& next_member(Printer& out, std::string_view signature);

template <Character C>
void print_characters(Printer& out, std::basic_string_view<C> text, char mark) {
  if constexpr (std::is_same_v<C, wchar_t>) out.text("L");
  if constexpr (std::is_same_v<C, Utf8Unit> && !std::is_same_v<C, char>) out.text("u8");
  if constexpr (std::is_same_v<C, char16_t>) out.text("u");
  if constexpr (std::is_same_v<C, char32_t>) out.text("U");
  std::u32string units;
  for (const C unit : text) units += static_cast<std::make_unsigned_t<C>>(unit);
  out.text(characters(units, sizeof(C), mark));
}

/// The characters of a pointer that is not null, or of an array less the zeros that end it.
template <CString T>
std::basic_string_view<Pointee<T>> view_of(const T& text) {
  if constexpr (std::is_bounded_array_v<T>) {
    const std::basic_string_view<Pointee<T>> all(text, std::extent_v<T>);
    return all.substr(0, all.find_last_not_of(Pointee<T>()) + 1);
  } else {
    return text;
  }
}

template <class T>
void print_number(Printer& out, T number) {
  if constexpr (std::is_floating_point_v<T>) {
    out.text(real(number));
  } else {
    const bool negative = number < T(1) && number != T(0);
    const Wide size = negative ? -static_cast<Wide>(number) : static_cast<Wide>(number);
    out.text(integer(negative, static_cast<std::uint64_t>(size >> 32U >> 32U),
                     static_cast<std::uint64_t>(size)));
  }
}

/// The value in an optional or a pointer, in braces where it could itself read as "no value".
template <class T>
void print_held(Printer& out, const T& held) {
  if constexpr (Optional<T> || SmartPointer<T>) {
    out.open().item(held).close();
  } else {
    out.value(held);
  }
}

template <class T, std::size_t... index, class... M>
void print_members([[maybe_unused]] Printer& out, std::index_sequence<index...> /*indexes*/,
                   const M&... members) {
  (next_member(out, member_signature<T, index>()).value(members), ...);
}

template <class T>
void print_composite(Printer& out, const T& value) {
  if constexpr (Expected<T>) {
    if (!value.has_value()) {
      out.text("std::unexpected(").value(value.error()).text(")");
    } else if constexpr (std::is_void_v<decltype(value.value())>) {
      out.open().close();
    } else {
      out.value(value.value());
    }
  } else if constexpr (Optional<T>) {
    value.has_value() ? print_held(out, *value) : void(out.text("std::nullopt"));
  } else if constexpr (Variant<T>) {
    std::visit([&](const auto& held) { out.value(held); }, value);
  } else if constexpr (Range<T>) {
    requires { typename T::mapped_type; } ? open_entries(out) : void(out.open());
    for (auto at = std::begin(value); at != std::end(value); ++at) out.item<Element<T>>(*at);
    requires { typename T::hasher; } ? out.close_sorted() : out.close();
  } else if constexpr (Tuple<T>) {
    out.open();
    [&]<std::size_t... index>(std::index_sequence<index...>) {
      using std::get;
      (out.item(get<index>(value)), ...);
    }(std::make_index_sequence<std::tuple_size_v<T>>());
    out.close();
  } else if constexpr (!Adaptor<T>) {
    out.open(type_name_in(spelling_of<T>()));
    with_members(value, [&](auto /*types*/, const auto&... members) {
      print_members<T>(out, std::make_index_sequence<sizeof...(members)>(), members...);
    });
    out.close();
  } else if constexpr (requires { typename T::value_compare; }) {
    out.open();
    for (T rest = value; !rest.empty(); rest.pop()) out.item(rest.top());
    out.close();
  } else {
    struct Opened : T {
      static const auto& items(const T& adaptor) { return adaptor.*&Opened::c; }
    };
    out.value(Opened::items(value));
  }
}

template <class T>
void print_any(Printer& out, const T& value) {
  if constexpr (Customised<T>) {
    Print<T>::print(out, value);
  } else if constexpr (HasPrintTo<T>) {
    out.text(streamed([&](std::ostream& stream) { PrintTo(value, &stream); }));
  } else if constexpr (std::is_same_v<T, bool>) {
    out.text(value ? "true" : "false");
  } else if constexpr (Character<T>) {
    print_characters<T>(out, {&value, 1}, '\'');
  } else if constexpr (Integer<T> || std::is_floating_point_v<T>) {
    print_number(out, value);
  } else if constexpr (std::is_same_v<T, std::byte>) {
    out.text(byte(value));
  } else if constexpr (std::is_same_v<T, std::nullptr_t>) {
    out.text("nullptr");
  } else if constexpr (std::is_same_v<T, std::monostate>) {
    out.text("std::monostate{}");
  } else if constexpr (CString<T>) {
    const auto* start = value;
    start ? print_characters(out, view_of(value), '"') : void(out.text("nullptr"));
  } else if constexpr (String<T>) {
    print_characters<typename T::value_type>(out, value, '"');
  } else if constexpr (Path<T>) {
    if constexpr (requires { value.generic_u8string(); }) {
      const auto text = value.generic_u8string();
      out.value(std::string(text.begin(), text.end()));
    } else {
      out.value(value.generic_string());
    }
  } else if constexpr (Duration<T>) {
    print_number(out, value.count());
    out.text(duration_unit(T::period::num, T::period::den));
  } else if constexpr (TimePoint<T>) {
    out.text("time_point(").value(value.time_since_epoch()).text(")");
  } else if constexpr (SmartPointer<T>) {
    value.get() ? print_held(out, *value) : void(out.text("nullptr"));
  } else if constexpr (Reference<T>) {
    out.value(value.get());
  } else if constexpr (Streamable<T>) {
    out.text(streamed([&](std::ostream& stream) { operator<<(stream, value); }));
  } else if constexpr (std::is_enum_v<T>) {
    print_number(out, static_cast<std::underlying_type_t<T>>(value));
  } else {
    print_composite(out, value);
  }
}

}  // namespace printing
}  // namespace detail

template <class T>
Printer& Printer::value(const T& value) {
  static_assert(Printable<T>,
                "Assay cannot print this type. Use ASSAY_DERIVE on it, give it an operator<< or a "
                "PrintTo, or specialise assay::Print.");
  if constexpr (Printable<T>) detail::printing::print_any(*this, value);
  return *this;
}

/// `value` on one line.
template <class T>
std::string print(const T& value) {
  return Printer().value(value).one_line();
}

/// `value` as a snapshot keeps it: on several lines where that reads better.
template <class T>
std::string pretty_print(const T& value) {
  return Printer().value(value).multi_line();
}

}  // namespace assay
