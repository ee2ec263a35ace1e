// The one source of randomness in a property. A generator is any callable that takes a Choices& and
// returns a value; whatever it builds from these members can be replayed and shrunk.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "assay/property/draws.hpp"
#include "assay/property/shape.hpp"

namespace assay {

class Choices;

/// The default generator of T. Specialise it with `static T draw(assay::Choices& c)`.
template <class T>
struct Arbitrary {};

template <class T>
concept Drawable = requires(Choices& c) { Arbitrary<T>::draw(c); };

template <class G>
concept Generator = requires(G& generator, Choices& c) { generator(c); };

/// The type that a generator makes.
template <Generator G>
using Generated = std::remove_cvref_t<decltype(std::declval<G&>()(std::declval<Choices&>()))>;

namespace detail {

/// Stands for a value after a static_assert, so that no second error follows the first.
template <class T>
T never_made();

template <class T>
T draw_integer(Draws& draws, T low, T high) {
  if (!(low < high)) return low;
  const T origin = low > T(0) ? low : high < T(0) ? high : T(0);
  if constexpr (sizeof(T) <= sizeof(std::uint64_t)) {
    using Widest = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    const auto bits = [](Widest number) { return static_cast<std::uint64_t>(number); };
    const Range range{bits(high) - bits(low), bits(origin) - bits(low), bits(origin)};
    return static_cast<T>(range.decode(draws.number(range)));
  } else {
    // The side of zero, then the distance from it in two halves.
    using Wide = printing::Wide;
    const bool down = origin == high || (origin != low && draw_integer<int>(draws, -1, 0) < 0);
    const Wide room = down ? Wide(origin) - Wide(low) : Wide(high) - Wide(origin);
    const auto top = static_cast<std::uint64_t>(room >> 64U);
    const auto upper = draw_integer<std::uint64_t>(draws, 0, top);
    const auto lower = draw_integer<std::uint64_t>(
        draws, 0, upper == top ? static_cast<std::uint64_t>(room) : ~std::uint64_t{0});
    const Wide distance = Wide(upper) << 64U | lower;
    return static_cast<T>(down ? Wide(origin) - distance : Wide(origin) + distance);
  }
}

/// The position of one among `count`, which is not 0.
inline std::size_t draw_index(Draws& draws, DrawKind kind, std::size_t count) {
  return count > 1 ? static_cast<std::size_t>(draws.choice(kind, count - 1)) : 0;
}

template <class Result, class First, class... Rest>
Result call_one(Choices& c, std::size_t index, First& first, Rest&... rest) {
  if constexpr (sizeof...(Rest) > 0) {
    if (index > 0) return call_one<Result>(c, index - 1, rest...);
  }
  return first(c);
}

/// Replaces the value of an equal key, even one that cannot be assigned to.
template <class Map, class Value>
void put(Map& entries, typename Map::key_type&& key, Value&& value) {
  if constexpr (std::is_assignable_v<typename Map::mapped_type&, Value>) {
    entries.insert_or_assign(std::move(key), std::forward<Value>(value));
  } else {
    entries.erase(key);
    entries.emplace(std::move(key), std::forward<Value>(value));
  }
}

template <class Wanted, class... G>
struct OneOfResult {
  using type = Wanted;
};
template <class... G>
struct OneOfResult<void, G...> : std::common_type<Generated<G>...> {};

Draws& draws_of(Choices& c);

}  // namespace detail

/// Bounds are inclusive except in `real_below`. The simplest value, which failures shrink towards,
/// is the number nearest zero, false, the first item, and empty. Use it from one thread at a time.
class Choices {
 public:
  explicit Choices(detail::Draws& draws) : draws_(draws) {}
  Choices(const Choices&) = delete;
  Choices& operator=(const Choices&) = delete;

  /// A range of one value or none gives `low`, and draws nothing.
  template <detail::printing::Integer T>
  T integer(T low, T high) {
    return shown(detail::draw_integer(draws_, low, high));
  }

  /// Always finite. A range of one value or none gives `low`, and draws nothing.
  template <class T>
    requires std::is_floating_point_v<T>
  T real(T low, T high) {
    if (!(low < high)) return shown(low);
    constexpr auto most =
        static_cast<T>(std::numeric_limits<std::conditional_t<sizeof(T) < 8, T, double>>::max());
    const auto within = [](T x, T from, T to) { return x < from ? from : x > to ? to : x; };
    const auto drawn = detail::draw_real(
        draws_, {static_cast<double>(within(low, -most, most)),
                 static_cast<double>(within(high, -most, most)), std::is_same_v<T, float>});
    return shown(within(static_cast<T>(drawn), low, high));
  }
  double real(double low, double high) { return real<double>(low, high); }

  /// As `real`, but never `high`.
  template <class T>
    requires std::is_floating_point_v<T>
  T real_below(T low, T high) {
    return real<T>(low, low < high ? std::nextafter(high, low) : low);
  }
  double real_below(double low, double high) { return real_below<double>(low, high); }

  bool boolean() { return shown(draws_.choice(detail::DrawKind::pick, 1) != 0); }

  /// A copy of one of `items`. With none, the property fails.
  template <class Items>
  detail::printing::Element<Items> choose(const Items& items) {
    const auto count = static_cast<std::size_t>(std::distance(std::begin(items), std::end(items)));
    if (count == 0) {
      detail::refuse("choose was given no items. Check for that first, or assume that there are.");
    }
    const std::size_t index = detail::draw_index(draws_, detail::DrawKind::pick, count);
    return shown<detail::printing::Element<Items>>(
        *std::next(std::begin(items), static_cast<std::ptrdiff_t>(index)));
  }
  template <class T>
  T choose(std::initializer_list<T> items) {
    return choose<std::initializer_list<T>>(items);
  }
  /// One character of a string literal.
  template <std::size_t size>
  char choose(const char (&literal)[size]) {
    return choose(std::string_view(literal, literal[size - 1] == 0 ? size - 1 : size));
  }

  /// The value of one of `generators`, as `Result` or else their common type. In a recursive
  /// generator, the first must be one that does not recurse.
  template <class Result = void, Generator... G>
    requires(sizeof...(G) > 0)
  typename detail::OneOfResult<Result, G...>::type one_of(G&&... generators) {
    using Made = typename detail::OneOfResult<Result, G...>::type;
    return spanned<Made>(detail::SpanKind::alternatives, (detail::label_of(generators) + ...), [&] {
      const auto index = detail::draw_index(draws_, detail::DrawKind::alternative, sizeof...(G));
      return detail::call_one<Made>(*this, index, generators...);
    });
  }

  template <Generator G>
  std::vector<Generated<G>> list(std::size_t max, G&& item) {
    return list(0, max, item);
  }

  template <Generator G>
  std::vector<Generated<G>> list(std::size_t min, std::size_t max, G&& item) {
    using List = std::vector<Generated<G>>;
    return spanned<List>(detail::SpanKind::list, detail::label_of(item), [&] {
      List items;
      std::size_t count = detail::draw_length(draws_, min, max);
      for (items.reserve(count); count > 0; --count) {
        const detail::OpenItem open(draws_);
        items.push_back(item(*this));
      }
      return items;
    });
  }

  /// Up to `max` entries: a later equal key replaces the earlier value.
  template <Generator K, Generator V>
  std::map<Generated<K>, Generated<V>> map(std::size_t max, K&& key, V&& value) {
    using Map = std::map<Generated<K>, Generated<V>>;
    return spanned<Map>(
        detail::SpanKind::list, detail::label_of(key) + detail::label_of(value), [&] {
          Map entries;
          for (std::size_t count = detail::draw_length(draws_, 0, max); count > 0; --count) {
            const detail::OpenItem open(draws_);
            auto drawn_key = key(*this);
            detail::put(entries, std::move(drawn_key), value(*this));
          }
          return entries;
        });
  }

  /// Valid UTF-8, of up to `max_chars` code points.
  std::string string(std::size_t max_chars);
  /// As above, from the code points of `alphabet`.
  std::string string(std::size_t max_chars, std::string_view alphabet);
  std::vector<std::uint8_t> bytes(std::size_t max);

  /// A value by `Arbitrary<T>`.
  template <class T>
  T draw() {
    static_assert(Drawable<T>,
                  "Assay has no generator for this type. Use ASSAY_DERIVE on it, or specialise "
                  "assay::Arbitrary.");
    if constexpr (!Drawable<T>) {
      return detail::never_made<T>();
    } else if constexpr (std::is_integral_v<T>) {
      return Arbitrary<T>::draw(*this);
    } else {
      return spanned<T>(detail::SpanKind::value, detail::label_for<T>(),
                        [&] { return Arbitrary<T>::draw(*this); });
    }
  }

  /// As `generator(c)`, but the value is shrunk, and shown, as a whole.
  template <Generator G>
  Generated<G> draw(G&& generator) {
    return spanned<Generated<G>>(detail::SpanKind::value, detail::label_of(generator),
                                 [&] { return generator(*this); });
  }

  /// Unless `condition` holds, drops the case by an exception that the body must let pass.
  void assume(bool condition) {
    if (!condition) detail::discard(draws_);
  }

 private:
  friend detail::Draws& detail::draws_of(Choices& c);

  bool shows() const { return draws_.showing && draws_.depth == 0; }

  template <class T>
  T shown(T value) {
    if (shows()) draws_.show(detail::input_text(value));
    return value;
  }

  template <class T, class Make>
  T spanned(detail::SpanKind kind, detail::Label label, const Make& make) {
    const bool wanted = shows();
    const detail::OpenSpan open(draws_, kind, label);
    if (!wanted) return make();
    std::remove_cv_t<T> value = make();
    draws_.show(detail::input_text(value));
    return value;
  }

  detail::Draws& draws_;
};

inline detail::Draws& detail::draws_of(Choices& c) { return c.draws_; }

}  // namespace assay
