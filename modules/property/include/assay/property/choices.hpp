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
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "assay/property/draws.hpp"
#include "assay/property/shape.hpp"
#include "assay/snapshot/compare.hpp"

namespace assay {

class Choices;

namespace detail {
template <class T>
T draw_default(Choices& c);
}

/// The default generator of T. Specialise it with `static T draw(assay::Choices& c)`. What it draws
/// by itself gives way to any specialisation.
template <class T>
struct Arbitrary {
  static constexpr bool is_default = true;

  template <class U = T>
    requires detail::printing::Path<U> || detail::printing::TimePoint<U> || detail::Aggregate<U>
  static U draw(Choices& c) {
    return detail::draw_default<U>(c);
  }
};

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
constexpr T nearest_zero(T low, T high) {
  return low > T(0) ? low : high < T(0) ? high : T(0);
}

/// For a T of up to 64 bits.
template <class T>
constexpr Range range_of(T low, T high) {
  using Widest = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  const auto bits = [](Widest number) { return static_cast<std::uint64_t>(number); };
  const std::uint64_t origin = bits(nearest_zero(low, high));
  return {bits(high) - bits(low), origin - bits(low), origin};
}

template <class T>
T draw_integer(Draws& draws, T low, T high) {
  if (!(low < high)) return low;
  if constexpr (sizeof(T) <= sizeof(std::uint64_t)) {
    const Range range = range_of(low, high);
    return static_cast<T>(range.decode(draws.number(range)));
  } else {
    // The side of zero, then the distance from it in two halves.
    // It depends on T, so that a compiler with no wider type does not look at the shifts.
    using Wide = std::conditional_t<sizeof(T) != 0, printing::Wide, T>;
    const T origin = nearest_zero(low, high);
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
    if constexpr (requires {
                    entries.insert_or_assign(entries.end(), std::move(key),
                                             std::forward<Value>(value));
                  }) {
      entries.insert_or_assign(entries.end(), std::move(key), std::forward<Value>(value));
    } else {
      entries.insert_or_assign(std::move(key), std::forward<Value>(value));
    }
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

/// The first argument of `weighted`, which can have no default one after its last.
struct FirstWeight {
  template <class T>
    requires std::is_arithmetic_v<T>
  FirstWeight(T given, Position place = Position::here())
      : value(static_cast<double>(given)), at(place) {}
  double value;
  Position at;
};

/// A generator as it is, and any other value as a generator of itself.
template <class T>
decltype(auto) as_generator(T& given) {
  if constexpr (Generator<T>) {
    return (given);
  } else {
    return [&given](Choices& /*c*/) { return given; };
  }
}

/// Fills the open list. `add` draws an item, and is false if that was there already.
void draw_unique(Draws& draws, std::size_t least, std::size_t most, FunctionRef<bool()> add);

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
  T integer(T low, T high, Position at = Position::here()) {
    return shown(detail::draw_integer(draws_, low, high), at);
  }
  /// Bounds of two types, as in `integer(0, v.size() - 1)`, give their common type. The first
  /// parameter keeps `integer<T>` from meaning this one.
  template <int&..., detail::printing::Integer Low, detail::printing::Integer High>
    requires(!std::is_same_v<Low, High>)
  std::common_type_t<Low, High> integer(Low low, High high, Position at = Position::here()) {
    using T = std::common_type_t<Low, High>;
    if (!detail::comparing::same(low, static_cast<T>(low)) ||
        !detail::comparing::same(high, static_cast<T>(high))) {
      detail::refuse(
          "integer was given a negative bound and an unsigned one. Name the type that you want, as "
          "in integer<long>.");
    }
    return integer(static_cast<T>(low), static_cast<T>(high), at);
  }

  /// A duration or a time point that counts in integers.
  template <class T>
    requires detail::printing::Duration<T> || detail::printing::TimePoint<T>
  T time(T low, std::type_identity_t<T> high, Position at = Position::here()) {
    if constexpr (detail::printing::Duration<T>) {
      return shown(T(detail::draw_integer(draws_, low.count(), high.count())), at);
    } else {
      return shown(T(typename T::duration(detail::draw_integer(
                       draws_, low.time_since_epoch().count(), high.time_since_epoch().count()))),
                   at);
    }
  }

  /// Always finite. A range of one value or none gives `low`, and draws nothing.
  template <class T>
    requires std::is_floating_point_v<T>
  T real(T low, T high, Position at = Position::here()) {
    if (!(low < high)) return shown(low, at);
    constexpr auto most =
        static_cast<T>(std::numeric_limits<std::conditional_t<sizeof(T) < 8, T, double>>::max());
    const auto within = [](T x, T from, T to) { return x < from ? from : x > to ? to : x; };
    const auto drawn = detail::draw_real(
        draws_, {static_cast<double>(within(low, -most, most)),
                 static_cast<double>(within(high, -most, most)), std::is_same_v<T, float>});
    return shown(within(static_cast<T>(drawn), low, high), at);
  }
  double real(double low, double high, Position at = Position::here()) {
    return real<double>(low, high, at);
  }

  /// As `real`, but never `high`.
  template <class T>
    requires std::is_floating_point_v<T>
  T real_below(T low, T high, Position at = Position::here()) {
    return real<T>(low, low < high ? std::nextafter(high, low) : low, at);
  }
  double real_below(double low, double high, Position at = Position::here()) {
    return real_below<double>(low, high, at);
  }

  bool boolean(Position at = Position::here()) {
    return shown(draws_.choice(detail::DrawKind::pick, 1) != 0, at);
  }

  /// A copy of one of `items`. With none, the property fails.
  template <class Items>
  detail::printing::Element<Items> choose(const Items& items, Position at = Position::here()) {
    const auto count = static_cast<std::size_t>(std::distance(std::begin(items), std::end(items)));
    if (count == 0) {
      detail::refuse("choose was given no items. Check for that first, or assume that there are.");
    }
    const std::size_t index = detail::draw_index(draws_, detail::DrawKind::pick, count);
    return shown<detail::printing::Element<Items>>(
        *std::next(std::begin(items), static_cast<std::ptrdiff_t>(index)), at);
  }
  template <class T>
  T choose(std::initializer_list<T> items, Position at = Position::here()) {
    return choose<std::initializer_list<T>>(items, at);
  }
  /// One character of a string literal.
  template <std::size_t size>
  char choose(const char (&literal)[size], Position at = Position::here()) {
    return choose(std::string_view(literal, literal[size - 1] == 0 ? size - 1 : size), at);
  }

  /// The value of one of `generators`, as `Result` or else their common type. In a recursive
  /// generator, the first must be one that does not recurse.
  template <class Result = void, Generator... G>
    requires(sizeof...(G) > 0)
  typename detail::OneOfResult<Result, G...>::type one_of(G&&... generators) {
    return one_of_at<Result>({}, generators...);
  }
  // These only add the caller's line, which cannot follow any number of arguments.
  template <class Result = void, Generator A, Generator B>
  typename detail::OneOfResult<Result, A, B>::type one_of(A&& a, B&& b,
                                                          Position at = Position::here()) {
    return one_of_at<Result>(at, a, b);
  }
  template <class Result = void, Generator A, Generator B, Generator C>
  typename detail::OneOfResult<Result, A, B, C>::type one_of(A&& a, B&& b, C&& c,
                                                             Position at = Position::here()) {
    return one_of_at<Result>(at, a, b, c);
  }

  /// `weighted(9, small, 1, large)`: as `one_of`, each as often as the weight before it says. A
  /// plain value may stand for a generator.
  template <class Result = void, class First, class... Rest>
  auto weighted(detail::FirstWeight weight, First&& first, Rest&&... rest) {
    static_assert(sizeof...(Rest) % 2 == 0, "weighted takes a weight before each alternative.");
    const auto all = std::tie(weight.value, first, rest...);
    return [&]<std::size_t... index>(std::index_sequence<index...>) {
      const double weights[] = {static_cast<double>(std::get<2 * index>(all))...};
      return this->template one_of_by<Result>(
          weight.at, [&] { return detail::draw_weighted(draws_, weights, sizeof...(index)); },
          detail::as_generator(std::get<2 * index + 1>(all))...);
    }(std::make_index_sequence<sizeof...(Rest) / 2 + 1>());
  }

  template <Generator G>
  std::vector<Generated<G>> list(std::size_t max, G&& item, Position at = Position::here()) {
    return list(0, max, item, at);
  }

  template <Generator G>
  std::vector<Generated<G>> list(std::size_t min, std::size_t max, G&& item,
                                 Position at = Position::here()) {
    using List = std::vector<Generated<G>>;
    return spanned<List>(detail::SpanKind::list, detail::label_of(item), at, [&] {
      List items;
      std::size_t count = detail::draw_length(draws_, min, max);
      for (items.reserve(count); count > 0; --count) {
        const detail::OpenItem open(draws_);
        items.push_back(item(*this));
      }
      return items;
    });
  }

  /// No two items are the same, as EXPECT_SAME has it. A case that cannot find `min` is discarded.
  template <Generator G>
  std::vector<Generated<G>> unique_list(std::size_t max, G&& item, Position at = Position::here()) {
    return unique_list(0, max, item, at);
  }

  template <Generator G>
  std::vector<Generated<G>> unique_list(std::size_t min, std::size_t max, G&& item,
                                        Position at = Position::here()) {
    using List = std::vector<Generated<G>>;
    return spanned<List>(detail::SpanKind::list, detail::label_of(item), at, [&] {
      List items;
      detail::draw_unique(draws_, min, max, [&] {
        Generated<G> drawn = item(*this);
        for (const auto& earlier : std::as_const(items)) {
          if (detail::comparing::same<Generated<G>>(earlier, drawn)) return false;
        }
        items.push_back(std::move(drawn));
        return true;
      });
      return items;
    });
  }

  /// Up to `max` entries: a later equal key replaces the earlier value.
  template <Generator K, Generator V>
  std::map<Generated<K>, Generated<V>> map(std::size_t max, K&& key, V&& value,
                                           Position at = Position::here()) {
    using Map = std::map<Generated<K>, Generated<V>>;
    return spanned<Map>(
        detail::SpanKind::list, detail::label_of(key) + detail::label_of(value), at, [&] {
          Map entries;
          for (std::size_t count = detail::draw_length(draws_, 0, max); count > 0; --count) {
            const detail::OpenItem open(draws_);
            auto drawn_key = key(*this);
            detail::put(entries, std::move(drawn_key), value(*this));
          }
          return entries;
        });
  }

  /// Valid UTF-8, of `min_chars` to `max_chars` code points.
  std::string string(std::size_t min_chars, std::size_t max_chars, Position at = Position::here());
  std::string string(std::size_t max_chars, Position at = Position::here()) {
    return string(0, max_chars, at);
  }
  /// As above, from the code points of `alphabet`.
  std::string string(std::size_t min_chars, std::size_t max_chars, std::string_view alphabet,
                     Position at = Position::here());
  std::string string(std::size_t max_chars, std::string_view alphabet,
                     Position at = Position::here()) {
    return string(0, max_chars, alphabet, at);
  }
  /// Text that the regular expression matches as a whole. The property fails for one that needs
  /// more than classes, groups, alternatives and repeats.
  std::string matching(std::string_view pattern, Position at = Position::here());
  std::vector<std::uint8_t> bytes(std::size_t min, std::size_t max, Position at = Position::here());
  std::vector<std::uint8_t> bytes(std::size_t max, Position at = Position::here()) {
    return bytes(0, max, at);
  }

  /// A value by `Arbitrary<T>`.
  template <class T>
  T draw([[maybe_unused]] Position at = Position::here()) {
    static_assert(Drawable<T>,
                  "Assay has no generator for this type. Use ASSAY_DERIVE on it, or specialise "
                  "assay::Arbitrary.");
    if constexpr (!Drawable<T>) {
      return detail::never_made<T>();
    } else if constexpr (std::is_integral_v<T>) {
      if (!shows()) return Arbitrary<T>::draw(*this);
      draws_.showing = false;
      const T number = Arbitrary<T>::draw(*this);
      draws_.showing = true;
      return shown(number, at);
    } else {
      return spanned<T>(detail::SpanKind::value, detail::label_for<T>(), at,
                        [&] { return Arbitrary<T>::draw(*this); });
    }
  }

  /// As `generator(c)`, but the value is shrunk, and shown, as a whole.
  template <Generator G>
  Generated<G> draw(G&& generator, Position at = Position::here()) {
    return spanned<Generated<G>>(detail::SpanKind::value, detail::label_of(generator), at,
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
  T shown(T value, Position at) {
    if (shows()) draws_.show_at(detail::input_text(value), at);
    return value;
  }

  template <class Result, class Pick, class... G>
  auto one_of_by(Position at, const Pick& pick, G&&... generators) {
    using Made = typename detail::OneOfResult<Result, G...>::type;
    return spanned<Made>(detail::SpanKind::alternatives, (detail::label_of(generators) + ...), at,
                         [&] { return detail::call_one<Made>(*this, pick(), generators...); });
  }

  template <class Result, class... G>
  auto one_of_at(Position at, G&... generators) {
    return one_of_by<Result>(
        at, [&] { return detail::draw_index(draws_, detail::DrawKind::alternative, sizeof...(G)); },
        generators...);
  }

  template <class T, class Make>
  T spanned(detail::SpanKind kind, detail::Label label, Position at, const Make& make) {
    const bool wanted = shows();
    const detail::OpenSpan open(draws_, kind, label);
    if (!wanted) return make();
    std::remove_cv_t<T> value = make();
    draws_.show_at(detail::input_text(value), at);
    return value;
  }

  detail::Draws& draws_;
};

inline detail::Draws& detail::draws_of(Choices& c) { return c.draws_; }

}  // namespace assay
