// The default generators of the standard types.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "assay/property/choices.hpp"

namespace assay {

// Whether a recursive type has a value that ends, and which alternative of a variant leads to it.
// Draws of zero must end every recursion, so that alternative is the one that zero stands for.
namespace detail {

template <class T>
concept DrawnByMembers = requires { Arbitrary<T>::is_default; } && Aggregate<T>;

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
  } else if constexpr (DrawnByMembers<T>) {
    return 1 + tallest<way, T, Inside...>(MemberTypes<T>());
  } else if constexpr (std::is_array_v<T>) {
    return height<way, std::remove_cv_t<std::remove_extent_t<T>>, Inside...>();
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

}  // namespace detail

namespace detail {

/// As `c.draw<T>()` inside a span, without a second one around a type that opens its own.
template <class T>
T part(Choices& c) {
  if constexpr (requires { Arbitrary<T>::has_span; }) {
    return Arbitrary<T>::draw(c);
  } else {
    return c.draw<T>();
  }
}

/// A base of the generators that need no span around them.
struct HasSpan {
  static constexpr bool has_span = true;
};

template <class T>
struct Any {
  T operator()(Choices& c, Position at = Position::here()) const {
    return draws_of(c).depth > 0 ? part<T>(c) : c.draw<T>(at);
  }
};

template <class Member>
Member draw_unlisted(Choices& c) {
  static_assert(Drawable<Member>,
                "Assay has no generator for a member of this aggregate. Use ASSAY_DERIVE on the "
                "aggregate, and give that member one.");
  if constexpr (Drawable<Member>) {
    return part<Member>(c);
  } else {
    return never_made<Member>();
  }
}

template <class Member>
void draw_into(Member& member, Choices& c) {
  if constexpr (std::is_array_v<Member>) {
    for (auto& item : member) draw_into(item, c);
  } else {
    member = draw_unlisted<Member>(c);
  }
}

template <class T, std::size_t... index>
constexpr bool all_addressable(std::index_sequence<index...> /*members*/) {
  return (!member_signature<T, index>().empty() && ...);
}

// A bit-field keeps the low bits of what is drawn for its type.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#endif
template <class T, class... M>
T draw_aggregate([[maybe_unused]] Choices& c, Types<M...> /*members*/) {
  static_assert(!(std::is_reference_v<M> || ...),
                "Assay cannot generate a member that is a reference.");
  if (!has_finite_value<T>()) refuse_endless(type_name_in(spelling_of<T>()));
  if constexpr ((std::is_array_v<M> || ...)) {
    static_assert(
        std::is_move_assignable_v<T> && all_addressable<T>(std::index_sequence_for<M...>()),
        "An aggregate with an array, and with a const member or a bit-field, needs an "
        "assay::Arbitrary.");
    T value{};
    with_members(value, [&](auto /*types*/, const auto&... members) {
      (draw_into(const_cast<M&>(members), c), ...);
    });
    return value;
  } else {
    return T{draw_unlisted<M>(c)...};  // Braces fix the order.
  }
}
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

template <class T>
T draw_default(Choices& c) {
  if constexpr (printing::Path<T>) {
    const std::string text = draw_path(draws_of(c));
    return T(std::basic_string<printing::Utf8Unit>(text.begin(), text.end()));
  } else if constexpr (printing::TimePoint<T>) {
    return T(part<typename T::duration>(c));
  } else {
    return draw_aggregate<T>(c, MemberTypes<T>());
  }
}

/// These have Assay's own generators, and so can be drawn in ways that those are known to equal.
template <class T>
concept DefaultInteger = printing::Integer<T> && !std::is_same_v<T, bool> &&
                         sizeof(T) <= sizeof(std::uint64_t) && requires { Arbitrary<T>::has_span; };
template <class T>
concept DefaultReal = printing::OneOf<T, float, double> && requires { Arbitrary<T>::has_span; };

template <class T>
inline constexpr Range whole_range =
    range_of(std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
template <class T>
inline constexpr RealRange all_reals = {
    -std::numeric_limits<T>::max(), std::numeric_limits<T>::max(), std::is_same_v<T, float>, true};

template <class T, class Key>
concept SortedByIntegers = requires {
  typename T::key_compare;
  typename T::insert_return_type;  // Its keys are unique.
} && DefaultInteger<Key>;

/// The key of an item of a T, or the whole item if it has no other part.
template <class T, class Key>
Key draw_key(Choices& c) {
  if constexpr (SortedByIntegers<T, Key>) {
    return static_cast<Key>(whole_range<Key>.decode(draws_of(c).sorted_key(whole_range<Key>)));
  } else {
    return part<Key>(c);
  }
}

/// Calls `add` once for each item of a T.
template <class T, class Add>
T draw_container(Choices& c, const Add& add) {
  Draws& draws = draws_of(c);
  const OpenSpan span(draws, SpanKind::list, label_for<T>());
  T items;
  if constexpr (requires { typename T::key_type; }) {
    draws.has_keys = !SortedByIntegers<T, typename T::key_type>;
  }
  std::size_t count = draw_length(draws, 0, any_length);
  if constexpr (requires { items.reserve(count), items.data(); }) items.reserve(count);
  for (; count > 0; --count) {
    const OpenItem item(draws);
    add(items);
  }
  return items;
}

/// The same draws as `draw_container` makes, many at a time where it can.
template <class T>
std::vector<T> draw_numbers(Choices& c) {
  Draws& draws = draws_of(c);
  const OpenSpan span(draws, SpanKind::list, label_for<std::vector<T>>());
  std::vector<T> items(draw_length(draws, 0, any_length));
  for (T *next = items.data(), *end = next + items.size(); next != end;) {
    constexpr std::size_t room = 64;
    std::conditional_t<DefaultReal<T>, double, std::uint64_t> values[room];
    const std::size_t most = std::min(room, static_cast<std::size_t>(end - next));
    std::size_t made = 0;
    if constexpr (DefaultReal<T>) {
      made = draws.reals(all_reals<T>, values, most);
    } else {
      made = draws.numbers(whole_range<T>, values, most);
    }
    for (std::size_t at = 0; at < made; ++at) *next++ = static_cast<T>(values[at]);
    if (made > 0) continue;
    const OpenItem item(draws);
    *next++ = part<T>(c);
  }
  return items;
}

/// `absent()` when simplest, else `present()`.
template <class T, class Absent, class Present>
T draw_either(Choices& c, const Absent& absent, const Present& present) {
  const OpenSpan span(draws_of(c), SpanKind::alternatives, label_for<T>());
  if (draw_index(draws_of(c), DrawKind::alternative, 2) == 0) return absent();
  return present();
}

template <class... T>
constexpr bool all_drawable(Types<T...> /*types*/) {
  return (Drawable<T> && ...);
}

template <class T>
concept Standard = !DerivedStruct<T> && std::is_class_v<T>;
template <class T>
concept Text = Standard<T> && printing::String<T> && requires(T& text) { text.push_back({}); };
template <class T>
concept Mapping = Standard<T> && requires { typename T::mapped_type; };
template <class T>
concept Collection = Standard<T> && !Text<T> && !Mapping<T> &&
                     (
                         requires(T& items, typename T::value_type& item) {
                           items.insert(items.end(), std::move(item));
                         } || requires(T& items) { items.before_begin(); } || printing::Adaptor<T>);

}  // namespace detail

/// The default generator of T, as a value.
template <class T>
inline constexpr detail::Any<T> any{};

/// A generator of a smart pointer that may be null: `(next, assay::or_null)` in ASSAY_DERIVE.
template <detail::OwningPointer P>
P or_null(Choices& c) {
  return detail::draw_either<P>(
      c, [] { return P(); }, [&] { return detail::part<P>(c); });
}

/// The same, where `generator` makes the pointers that are not null.
template <Generator G>
auto or_null(G generator) {
  return [generator](Choices& c) {
    return c.one_of([](Choices&) { return Generated<G>(); }, generator);
  };
}

template <>
struct Arbitrary<bool> : detail::HasSpan {
  static bool draw(Choices& c) { return c.boolean(); }
};

template <detail::printing::Integer T>
struct Arbitrary<T> : detail::HasSpan {
  static T draw(Choices& c) {
    if constexpr (sizeof(T) > sizeof(std::uint64_t)) {
      // Strict standard modes have no numeric_limits for these.
      constexpr auto max = static_cast<T>(~detail::printing::Wide{0} >> (T(-1) < T(0) ? 1U : 0U));
      return c.integer<T>(~max, max);
    } else {
      return c.integer<T>(std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    }
  }
};

template <class T>
  requires std::is_floating_point_v<T>
struct Arbitrary<T> : detail::HasSpan {
  static T draw(Choices& c) {
    using Drawn = std::conditional_t<std::is_same_v<T, float>, float, double>;
    const double drawn = detail::draws_of(c).real_value(detail::all_reals<Drawn>);
    if constexpr (!std::is_same_v<T, Drawn>) {
      constexpr double most = std::numeric_limits<double>::max();
      if (drawn >= most && drawn <= most) return std::numeric_limits<T>::max();
      if (drawn >= -most && drawn <= -most) return std::numeric_limits<T>::lowest();
    }
    return static_cast<T>(drawn);
  }
};

template <>
struct Arbitrary<std::byte> {
  static std::byte draw(Choices& c) { return std::byte{c.draw<std::uint8_t>()}; }
};

template <>
struct Arbitrary<std::monostate> {
  static std::monostate draw(Choices& /*c*/) { return {}; }
};

/// Valid in the encoding that goes with the width of its characters.
template <detail::Text T>
struct Arbitrary<T> : detail::HasSpan {
  static T draw(Choices& c) {
    using Unit = typename T::value_type;
    if constexpr (std::is_same_v<T, std::string>) {
      return c.string(detail::any_length);
    } else if constexpr (sizeof(Unit) == 1) {
      const std::string text = c.string(detail::any_length);
      return T(text.begin(), text.end());
    } else {
      return detail::draw_container<T>(c, [&](T& text) {
        const char32_t point = detail::draw_character(detail::draws_of(c));
        const bool split = sizeof(Unit) == 2 && point > 0xFFFF;
        if (split) text.push_back(static_cast<Unit>(0xD7C0 + (point >> 10U)));
        text.push_back(static_cast<Unit>(split ? 0xDC00 + (point & 0x3FFU) : point));
      });
    }
  }
};

template <detail::Collection T>
  requires Drawable<typename T::value_type>
struct Arbitrary<T> : detail::HasSpan {
  static T draw(Choices& c) {
    using Item = typename T::value_type;
    if constexpr (!std::is_same_v<T, std::vector<Item>>) {
      return draw_items<Item>(c);
    } else if constexpr (std::is_same_v<Item, std::uint8_t> && detail::DefaultInteger<Item>) {
      return c.bytes(detail::any_length);  // The same draws, made in one go.
    } else if constexpr (detail::DefaultInteger<Item> || detail::DefaultReal<Item>) {
      return detail::draw_numbers<Item>(c);
    } else {
      return draw_items<Item>(c);
    }
  }

 private:
  template <class Item>
  static T draw_items(Choices& c) {
    constexpr bool backwards = requires(T& list) { list.before_begin(); };
    T drawn = detail::draw_container<T>(c, [&](T& items) {
      if constexpr (backwards) {
        items.push_front(detail::part<Item>(c));
      } else if constexpr (detail::printing::Adaptor<T>) {
        items.push(detail::part<Item>(c));
      } else if constexpr (requires { items.push_back(std::declval<Item>()); }) {
        items.push_back(detail::part<Item>(c));
      } else {
        items.insert(items.end(), detail::draw_key<T, Item>(c));
      }
    });
    if constexpr (backwards) drawn.reverse();
    return drawn;
  }
};

template <detail::Mapping T>
  requires Drawable<typename T::key_type> && Drawable<typename T::mapped_type>
struct Arbitrary<T> : detail::HasSpan {
  static T draw(Choices& c) {
    return detail::draw_container<T>(c, [&](T& entries) {
      auto key = detail::draw_key<T, typename T::key_type>(c);
      auto value = detail::part<typename T::mapped_type>(c);
      if constexpr (requires { entries.try_emplace(std::move(key), std::move(value)); }) {
        detail::put(entries, std::move(key), std::move(value));
      } else {
        entries.emplace(std::move(key), std::move(value));
      }
    });
  }
};

/// pair, tuple and array.
template <detail::Standard T>
  requires detail::printing::Tuple<T> && (detail::all_drawable(detail::Elements<T>()))
struct Arbitrary<T> {
  static T draw(Choices& c) { return draw_each(c, detail::Elements<T>()); }

 private:
  template <class... Parts>
  static T draw_each([[maybe_unused]] Choices& c, detail::Types<Parts...> /*parts*/) {
    return T{detail::part<Parts>(c)...};  // Braces fix the order.
  }
};

template <detail::Standard T>
  requires detail::printing::Optional<T> &&
           (!detail::printing::Expected<T>) && Drawable<typename T::value_type>
struct Arbitrary<T> : detail::HasSpan {
  static T draw(Choices& c) {
    return detail::draw_either<T>(
        c, [] { return T(); },
        [&] { return T(std::in_place, detail::part<typename T::value_type>(c)); });
  }
};

/// std::expected and its look-alikes. The simplest is an error, since that holds no value.
template <detail::Standard T>
  requires detail::printing::Expected<T> && Drawable<typename T::error_type> &&
           (std::is_void_v<typename T::value_type> || Drawable<typename T::value_type>)
struct Arbitrary<T> : detail::HasSpan {
  static T draw(Choices& c) {
    return detail::draw_either<T>(
        c, [&] { return T(typename T::unexpected_type(detail::part<typename T::error_type>(c))); },
        [&] {
          if constexpr (std::is_void_v<typename T::value_type>) {
            return T();
          } else {
            return T(detail::part<typename T::value_type>(c));
          }
        });
  }
};

template <Drawable... T>
struct Arbitrary<std::variant<T...>> : detail::HasSpan {
  using Variant = std::variant<T...>;

  static Variant draw(Choices& c) {
    constexpr std::size_t simplest = detail::simplest_alternative<Variant>();
    detail::Draws& draws = detail::draws_of(c);
    const detail::OpenSpan span(draws, detail::SpanKind::alternatives,
                                detail::label_for<Variant>());
    const std::size_t drawn =
        detail::draw_index(draws, detail::DrawKind::alternative, sizeof...(T));
    return draw_at<0>(c, drawn == 0 ? simplest : drawn <= simplest ? drawn - 1 : drawn);
  }

 private:
  template <std::size_t index>
  static Variant draw_at(Choices& c, std::size_t wanted) {
    if constexpr (index + 1 < sizeof...(T)) {
      if (wanted != index) return draw_at<index + 1>(c, wanted);
    }
    return Variant(std::in_place_index<index>,
                   detail::part<std::variant_alternative_t<index, Variant>>(c));
  }
};

/// Never null.
template <class T>
  requires Drawable<std::remove_cv_t<T>>
struct Arbitrary<std::unique_ptr<T>> : detail::HasSpan {
  static std::unique_ptr<T> draw(Choices& c) {
    return std::make_unique<T>(detail::part<std::remove_cv_t<T>>(c));
  }
};

/// Never null.
template <class T>
  requires Drawable<std::remove_cv_t<T>>
struct Arbitrary<std::shared_ptr<T>> : detail::HasSpan {
  static std::shared_ptr<T> draw(Choices& c) {
    return std::make_shared<T>(detail::part<std::remove_cv_t<T>>(c));
  }
};

/// std::bitset, from its lowest bit.
template <detail::Standard T>
  requires requires(T& bits) { bits.to_ullong(), bits.flip(); }
struct Arbitrary<T> {
  static T draw(Choices& c) {
    T bits;
    for (std::size_t at = 0; at < bits.size(); ++at) bits[at] = c.boolean();
    return bits;
  }
};

template <detail::Standard T>
  requires detail::printing::Duration<T>
struct Arbitrary<T> {
  static T draw(Choices& c) { return T(detail::part<typename T::rep>(c)); }
};

}  // namespace assay
