// The default generators of the standard types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "assay/property/choices.hpp"
#include "assay/property/finite.hpp"

namespace assay {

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
  T operator()(Choices& c) const { return draws_of(c).depth > 0 ? part<T>(c) : c.draw<T>(); }
};

/// Calls `add` once for each item of a T.
template <class T, class Add>
T draw_container(Choices& c, const Add& add) {
  Draws& draws = draws_of(c);
  const OpenSpan span(draws, SpanKind::list, label_for<T>());
  T items;
  if constexpr (requires { typename T::key_type; }) draws.has_keys = true;
  std::size_t count = draw_length(draws, 0, any_length);
  if constexpr (requires { items.reserve(count), items.data(); }) items.reserve(count);
  for (; count > 0; --count) {
    const OpenItem item(draws);
    add(items);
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
    constexpr bool single = std::is_same_v<T, float>;
    constexpr double most = std::numeric_limits<std::conditional_t<single, float, double>>::max();
    const double drawn = detail::draw_real(detail::draws_of(c), {-most, most, single, true});
    if (drawn >= most && drawn <= most) return std::numeric_limits<T>::max();
    if (drawn >= -most && drawn <= -most) return std::numeric_limits<T>::lowest();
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
    // The same draws, made in one go.
    if constexpr (std::is_same_v<T, std::vector<std::uint8_t>> &&
                  requires { Arbitrary<Item>::has_span; }) {
      return c.bytes(detail::any_length);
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
        items.insert(items.end(), detail::part<Item>(c));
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
      auto key = detail::part<typename T::key_type>(c);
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
