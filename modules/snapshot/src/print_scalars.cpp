// Numbers, characters and strings as C++ literals.
#include <array>
#include <charconv>
#include <cmath>
#include <locale>
#include <sstream>
#include <utility>

#include "assay/base/format.hpp"
#include "assay/snapshot/print.hpp"
#include "characters.hpp"

namespace assay::detail {
namespace {

template <class Real>
std::string shortest_digits(Real value) {
  std::array<char, 64> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

template <class Real>
std::string real_literal(Real value, std::string_view suffix) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  std::string text = shortest_digits(value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text.append(suffix);
}

/// Writes floats in full on a stream whose precision and notation nobody has set.
class UnroundedNumbers : public std::num_put<char> {
 protected:
  using std::num_put<char>::do_put;
  iter_type do_put(iter_type out, std::ios_base& stream, char fill, double value) const override {
    // A stream widens a float, whose own shortest digits are fewer.
    const auto narrow = static_cast<float>(value);
    const std::string digits = shortest_digits(value);
    const bool was_float =
        digits.size() > 15 && std::abs(value) < 0x1p24 && static_cast<double>(narrow) == value;
    return put_in_full(out, stream, fill, value, was_float ? shortest_digits(narrow) : digits);
  }
  iter_type do_put(iter_type out, std::ios_base& stream, char fill,
                   long double value) const override {
    return put_in_full(out, stream, fill, value, shortest_digits(value));
  }

 private:
  template <class Real>
  iter_type put_in_full(iter_type out, std::ios_base& stream, char fill, Real value,
                        std::string_view digits) const {
    constexpr std::streamsize default_precision = 6;
    if (stream.precision() != default_precision || (stream.flags() & std::ios_base::floatfield)) {
      return std::num_put<char>::do_put(out, stream, fill, value);
    }
    std::streamsize count = 0;
    for (const char digit : digits.substr(0, digits.find('e'))) {
      if (digit >= (count == 0 ? '1' : '0') && digit <= '9') ++count;
    }
    stream.precision(std::max(count, default_precision));
    out = std::num_put<char>::do_put(out, stream, fill, value);
    stream.precision(default_precision);
    return out;
  }
};

/// Builds the inside of a literal. An escape must not run on into what follows it.
class Escaper {
 public:
  explicit Escaper(char mark) : mark_(mark), text_(1, mark) {}

  void add_character(char32_t code) {
    constexpr std::u32string_view named = U"\n\r\t\\";
    if (const std::size_t index = named.find(code); index != std::u32string_view::npos) {
      add_escape({'\\', "nrt\\"[index]});
    } else if (code == static_cast<char32_t>(mark_) || (code == '?' && text_.back() == '?')) {
      add_escape({'\\', static_cast<char>(code)});  // "??" might start a trigraph.
    } else if (!is_invisible(code)) {
      const bool is_hex_digit = code < 0x80 && std::isxdigit(static_cast<int>(code)) != 0;
      if (std::exchange(after_number_, false) && is_hex_digit) text_ += "\"\"";
      append_utf8(text_, code);
    } else if (code < 0x80) {
      add_unit(code);
    } else {
      const auto number = static_cast<std::uint32_t>(code);
      add_escape(code > 0xFFFF ? fmt::format("\\U{:08x}", number)
                               : fmt::format("\\u{:04x}", number));
    }
  }

  void add_unit(std::uint32_t unit) {
    add_escape(unit == 0 ? "\\0" : fmt::format("\\x{:02x}", unit));
    after_number_ = true;
  }

  std::string finish() && { return std::move(text_ += mark_); }

 private:
  void add_escape(const std::string& escape) {
    text_ += escape;
    after_number_ = false;
  }

  char mark_;
  std::string text_;
  bool after_number_ = false;
};

std::string narrow_literal(std::string_view text, char mark) {
  Escaper literal(mark);
  while (!text.empty()) {
    const Utf8Character next = first_character(text);
    next.valid ? literal.add_character(next.code) : literal.add_unit(next.code);
    text.remove_prefix(next.size);
  }
  return std::move(literal).finish();
}

}  // namespace

std::string quote(std::string_view text) { return narrow_literal(text, '"'); }

namespace printing {

std::string integer(bool negative, std::uint64_t high, std::uint64_t low) {
  const std::string digits =
      high == 0 ? std::to_string(low) : fmt::format("{}", Wide{high} << 32U << 32U | low);
  return negative ? "-" + digits : digits;
}

std::string real(float value) { return real_literal(value, "f"); }
std::string real(double value) { return real_literal(value, ""); }
std::string real(long double value) { return real_literal(value, "L"); }

std::string byte(std::byte value) {
  return fmt::format("std::byte{{0x{:02x}}}", std::to_integer<int>(value));
}

std::string characters(std::u32string_view units, std::size_t width, char mark) {
  if (width == 1) return narrow_literal(std::string(units.begin(), units.end()), mark);
  Escaper literal(mark);
  for (const char32_t unit : units) {
    const bool is_character = unit < 0xD800 || (unit > 0xDFFF && unit <= 0x10FFFF);
    is_character ? literal.add_character(unit) : literal.add_unit(unit);
  }
  return std::move(literal).finish();
}

std::string duration_unit(std::intmax_t numerator, std::intmax_t denominator) {
  if (numerator == 1 && denominator == 1'000'000'000) return "ns";
  if (numerator == 1 && denominator == 1'000'000) return "us";
  if (numerator == 1 && denominator == 1'000) return "ms";
  if (denominator != 1) return fmt::format(" * {}s / {}", numerator, denominator);
  if (numerator == 1) return "s";
  if (numerator == 60) return "min";
  if (numerator == 3600) return "h";
  return fmt::format(" * {}s", numerator);
}

std::string streamed(FunctionRef<void(std::ostream&)> write) {
  std::ostringstream stream;
  stream.imbue(std::locale(std::locale::classic(), new UnroundedNumbers));
  write(stream);
  return std::move(stream).str();
}

}  // namespace printing
}  // namespace assay::detail
