// ASSAY_DERIVE: a generator and a printer from a list of members. It expands to one function, found
// by argument-dependent lookup, so that `template <class T>` may stand before it. A member needs a
// generator only if the type is drawn, and a printer only if it is printed. What the list leaves
// out would never be varied or shown, so that is an error unless it says `assay::omitted`.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <limits>
#include <ostream>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "assay/property/arbitrary.hpp"
#include "assay/property/shape.hpp"
#include "assay/snapshot/print.hpp"

namespace assay {

namespace detail {
struct Omitted {};
}  // namespace detail

/// `(cache, assay::omitted)` in ASSAY_DERIVE or ASSAY_DERIVE_ENUM: left out on purpose.
inline constexpr detail::Omitted omitted;

namespace detail {

/// The type as ASSAY_DERIVE spelt it, less parentheses and template arguments.
std::string_view derived_name(std::string_view spelling);

template <class T, bool own, class Pointer, class Draw>
constexpr Member<T, Pointer, Draw, own> member(const char* name, Pointer pointer, Draw draw) {
  return {name, pointer, draw};
}

/// Given to a member's `draw` in place of the Choices, it asks for the type of its generator.
struct AskForGenerator {};

/// Asked only when the type is drawn or printed, since a generator may mention the type itself.
template <class M>
constexpr bool is_omitted() {
  if constexpr (M::has_own_generator) {
    return std::is_same_v<decltype(std::declval<M>().draw(std::declval<AskForGenerator&>())),
                          Omitted>;
  } else {
    return false;
  }
}

template <class T, class M>
constexpr bool can_assign() {
  if constexpr (is_omitted<M>()) {
    return true;
  } else {
    return std::is_assignable_v<decltype(std::declval<T&>().*std::declval<M>().pointer),
                                typename M::Type>;
  }
}

/// Where T is drawn or printed: at the macro, a type that it holds may still be incomplete.
template <class T, class... M>
void require_whole_list() {
  constexpr bool is_whole = counting::lists_every_member<T, M...>();
  static_assert(is_whole,
                "ASSAY_DERIVE leaves out a member of this type. List it, or write "
                "(member, assay::omitted).");
}

template <class... M>
struct Members : M... {
  /// What a generator of the user's makes is taken to end.
  using Drawn = Types<std::conditional_t<M::has_own_generator, int, typename M::Type>...>;
  static auto printed() {
    return Types<std::conditional_t<is_omitted<M>(), int, typename M::Type>...>();
  }

  const char* spelling;

  template <class T>
  T draw([[maybe_unused]] Choices& c) const {
    require_whole_list<T, M...>();
    if constexpr (std::is_default_constructible_v<T> && (can_assign<T, M>() && ...)) {
      T value{};
      (assign<M>(value, c), ...);
      return value;
    } else {
      return build<T>(c, std::make_index_sequence<up_to_last_drawn()>());
    }
  }

  template <class T>
  void print(Printer& out, [[maybe_unused]] const T& value) const {
    require_whole_list<T, M...>();
    out.open(derived_name(spelling));
    (print_member<M>(out, value), ...);
    out.close();
  }

  template <class T>
  bool same([[maybe_unused]] const T& a, [[maybe_unused]] const T& b,
            [[maybe_unused]] const comparing::Followed* way) const {
    require_whole_list<T, M...>();
    return (same_member<M>(a, b, way) && ...);
  }

 private:
  template <class One, class T>
  bool same_member(const T& a, const T& b, const comparing::Followed* way) const {
    if constexpr (is_omitted<One>()) {
      return true;
    } else {
      return comparing::same(a.*One::pointer, b.*One::pointer, way);
    }
  }

  static constexpr std::size_t up_to_last_drawn() {
    std::size_t count = 0;
    [[maybe_unused]] std::size_t seen = 0;
    ((++seen, count = is_omitted<M>() ? count : seen), ...);
    return count;
  }

  template <class One, class T>
  void assign(T& value, Choices& c) const {
    if constexpr (!is_omitted<One>()) value.*One::pointer = One::draw(c);
  }

  template <class T, std::size_t... index>
  T build([[maybe_unused]] Choices& c, std::index_sequence<index...> /*members*/) const {
    return T{static_cast<const std::tuple_element_t<index, std::tuple<M...>>&>(*this).draw(c)...};
  }

  template <class One, class T>
  void print_member(Printer& out, const T& value) const {
    if constexpr (!is_omitted<One>()) out.member(One::name, value.*One::pointer);
  }
};

template <class... M>
constexpr Members<M...> members(const char* spelling, M... each) {
  return {each..., spelling};
}

/// T, once `Later` is known: what is asked of it waits until the type is drawn.
template <class T, class Later>
using Deferred = std::conditional_t<std::is_void_v<Later>, void, T>;

/// Lets the member's type choose among functions of one name, as `assay::or_null` needs.
template <class T>
struct GeneratorOf {
  static auto take(std::conditional_t<std::is_array_v<T>, int, T> (*function)(Choices&)) {
    return function;
  }
  template <class G>
  static G take(G generator) {
    return generator;
  }
};

/// Unlike a conversion, it loses nothing: no double makes an int, and no pointer a bool.
template <class G, class T>
concept GeneratorFor = Generator<G> && std::is_convertible_v<Generated<G>, T> &&
                       (!std::is_arithmetic_v<T> || requires(Generated<G> made) { T{made}; } ||
                        (std::is_integral_v<Generated<G>> && !std::is_same_v<T, bool>));

template <class T, class G>
T draw_member(Choices& c, G& generator) {
  if constexpr (std::is_same_v<G, Omitted>) {
    return T{};
  } else if constexpr (!GeneratorFor<G, T>) {
    return never_made<T>();
  } else if constexpr (std::is_pointer_v<G> && OwningPointer<T>) {
    return generator(c);  // What a pointer points to has a span already.
  } else {
    return static_cast<T>(c.draw(generator));
  }
}

template <class T>
T draw_member(Choices& c) {
  if constexpr (Drawable<T>) {
    return part<T>(c);
  } else {
    return never_made<T>();
  }
}

constexpr int count_omitted(Omitted /*mark*/) { return 1; }

template <class E, std::size_t count>
struct Enumerators {
  struct Entry {
    E value;
    const char* name;
  };
  const char* spelling;
  Entry entries[count];
};

/// The label for `values[place]` in a switch. Enumerators may be equal and labels may not, so a
/// repeated one gets a value that is not listed.
template <class E, std::size_t count>
constexpr auto case_label(const E (&values)[count], std::size_t place) {
  constexpr bool is_scoped = !std::is_convertible_v<E, long long>;
  using Number = std::conditional_t<is_scoped, std::underlying_type_t<E>,
                                    decltype(+std::conditional_t<is_scoped, int, E>())>;
  const auto is_among = [&](Number number, std::size_t end) {
    for (std::size_t at = 0; at < end; ++at) {
      if (static_cast<Number>(values[at]) == number) return true;
    }
    return false;
  };
  auto number = static_cast<Number>(values[place]);
  if (is_among(number, place)) {
    for (std::size_t down = place; is_among(number, count); down += count) {
      number = static_cast<Number>(
          static_cast<unsigned long long>(std::numeric_limits<Number>::max()) - down);
    }
  }
  return static_cast<std::conditional_t<is_scoped, E, Number>>(number);
}

namespace derived {

/// For GoogleTest's messages.
template <class T>
  requires DerivedStruct<T> || DerivedEnum<T>
void PrintTo(const T& value, std::ostream* out) {
  *out << input_text(value);
}

}  // namespace derived
}  // namespace detail

template <detail::DerivedStruct T>
struct Arbitrary<T> {
  static T draw(Choices& c) {
    const auto members = assay_members(detail::Tag<T>{}, 0);
    if (!detail::has_finite_value<T>()) detail::refuse_endless(members.spelling);
    return members.template draw<T>(c);
  }
};

template <detail::DerivedStruct T>
struct Print<T> {
  static void print(Printer& out, const T& value) {
    assay_members(detail::Tag<T>{}, 0).print(out, value);
  }
  static bool same(const T& a, const T& b, const detail::comparing::Followed* way) {
    return assay_members(detail::Tag<T>{}, 0).same(a, b, way);
  }
};

template <detail::DerivedEnum T>
struct Arbitrary<T> {
  static T draw(Choices& c) { return c.choose(assay_enumerators(detail::Tag<T>{}).entries).value; }
};

template <detail::DerivedEnum T>
struct Print<T> {
  static void print(Printer& out, T value) {
    const auto all = assay_enumerators(detail::Tag<T>{});
    out.text(all.spelling);
    for (const auto& entry : all.entries) {
      if (entry.value != value) continue;
      out.text("::").text(entry.name);
      return;
    }
    out.text("(").value(+static_cast<std::underlying_type_t<T>>(value)).text(")");
  }
};

}  // namespace assay

/// ASSAY_DERIVE(Item, name, (price, cents)), in the type's namespace or the global one. A member is
/// drawn by its Arbitrary, or by the generator beside it. A type with commas goes in parentheses.
#define ASSAY_DERIVE(type, ...)                                                         \
  [[maybe_unused]] auto assay_members(::assay::detail::Tag<ASSAY_BARE_(type)>, auto) {  \
    using AssayType [[maybe_unused]] = ASSAY_BARE_(type);                               \
    struct [[maybe_unused]] AssayListedOnce {                                           \
      ASSAY_FOR_EACH_(ASSAY_FIELD_, __VA_ARGS__)                                        \
    };                                                                                  \
    return ::assay::detail::members(#type ASSAY_FOR_EACH_(ASSAY_MEMBER_, __VA_ARGS__)); \
  }                                                                                     \
  using ::assay::detail::derived::PrintTo

/// ASSAY_DERIVE_ENUM(Color, red, green, blue). The first is the simplest. Only the compiler knows
/// every enumerator, and its warning about a switch names one that is left out.
// clang-format off
#define ASSAY_DERIVE_ENUM(type, ...)                                                           \
  [[maybe_unused]] constexpr auto assay_enumerators(::assay::detail::Tag<type>) {              \
    using AssayType = type;                                                                    \
    ASSAY_BEGIN_WHOLE_SWITCH_                                                                  \
    enum class AssayPlace { ASSAY_FOR_EACH_(ASSAY_PLACE_, __VA_ARGS__) };                      \
    constexpr AssayType assay_values[] = {ASSAY_FOR_EACH_(ASSAY_VALUE_, __VA_ARGS__)};         \
    AssayType assay_value = assay_values[0];                                                   \
    ASSAY_SWITCH_(assay_value) { /* List each enumerator, or write (it, assay::omitted). */    \
      ASSAY_FOR_EACH_(ASSAY_CASE_, __VA_ARGS__) default: break;                                \
    }                                                                                          \
    ASSAY_PRAGMA_(pop)                                                                         \
    return ::assay::detail::Enumerators<type, 0 ASSAY_FOR_EACH_(ASSAY_COUNT_, __VA_ARGS__)>{   \
        #type, {ASSAY_FOR_EACH_(ASSAY_ENUMERATOR_, __VA_ARGS__)}};                             \
  }                                                                                            \
  using ::assay::detail::derived::PrintTo

#define ASSAY_PRAGMA_(...) ASSAY_QUOTED_PRAGMA_(GCC diagnostic __VA_ARGS__)
#define ASSAY_QUOTED_PRAGMA_(...) _Pragma(#__VA_ARGS__)
// Only while -Wswitch has been on does GCC keep its complaint of a spare label under that name.
#define ASSAY_BEGIN_WHOLE_SWITCH_                                                              \
  ASSAY_PRAGMA_(push)                                                                          \
  ASSAY_PRAGMA_(warning "-Wswitch")                                                            \
  ASSAY_PRAGMA_(ignored "-Wswitch")                                                            \
  ASSAY_PRAGMA_(ignored "-Wshadow")                                                            \
  ASSAY_PRAGMA_(ignored "-Wdeprecated-declarations")                                           \
  ASSAY_COMPILERS_OWN_PRAGMAS_                                                                 \
  ASSAY_PRAGMA_(error "-Wswitch-enum")
#ifdef __clang__
#define ASSAY_COMPILERS_OWN_PRAGMAS_ ASSAY_PRAGMA_(ignored "-Wcovered-switch-default")
#else
#define ASSAY_COMPILERS_OWN_PRAGMAS_ ASSAY_PRAGMA_(ignored "-Wswitch-outside-range")
#endif
// clang-format on

// An entry is `name` or `(name, how)`.
#define ASSAY_NAME_(entry) ASSAY_APPLY_(ASSAY_FIRST_, ASSAY_BARE_(entry))
#define ASSAY_FIRST_(name, ...) name
#define ASSAY_FIELD_(entry) char ASSAY_NAME_(entry);
// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASSAY_PLACE_(entry) ASSAY_NAME_(entry),
#define ASSAY_VALUE_(entry) AssayType::ASSAY_NAME_(entry),
#define ASSAY_CASE_(entry)                       \
  case ::assay::detail::case_label(assay_values, \
                                   static_cast<::std::size_t>(AssayPlace::ASSAY_NAME_(entry))):

#define ASSAY_COUNT_(entry) ASSAY_APPLY_(ASSAY_COUNT_OF_, ASSAY_BARE_(entry))
#define ASSAY_COUNT_OF_(name, ...) +1 __VA_OPT__(-::assay::detail::count_omitted(__VA_ARGS__))
// NOLINTEND(bugprone-macro-parentheses)
#define ASSAY_ENUMERATOR_(entry) ASSAY_APPLY_(ASSAY_ENUMERATOR_OF_, ASSAY_BARE_(entry))
#define ASSAY_ENUMERATOR_OF_(name, ...) ASSAY_ENUMERATOR_IS##__VA_OPT__(_OMITTED)(name)
#define ASSAY_ENUMERATOR_IS(name) {AssayType::name, #name},
#define ASSAY_ENUMERATOR_IS_OMITTED(name)

#define ASSAY_MEMBER_(entry) , ASSAY_APPLY_(ASSAY_MEMBER_OF_, ASSAY_BARE_(entry))
#define ASSAY_MEMBER_OF_(name, ...) \
  ASSAY_MEMBER_BY##__VA_OPT__(_OWN)(name __VA_OPT__(, ) __VA_ARGS__)
#define ASSAY_TYPE_OF_(name) ::std::remove_cv_t<decltype(AssayType::name)>

#define ASSAY_MEMBER_BY(name)                                                                   \
  ::assay::detail::member<ASSAY_TYPE_OF_(name), false>(                                         \
      #name, &AssayType::name, [](auto& assay_c) {                                              \
        using AssayMember = ::assay::detail::Deferred<ASSAY_TYPE_OF_(name), decltype(assay_c)>; \
        constexpr bool has_generator = ::assay::Drawable<AssayMember>;                          \
        static_assert(has_generator,                                                            \
                      "ASSAY_DERIVE: member " #name " has no generator. Write (" #name          \
                      ", generator), or use ASSAY_DERIVE on its type.");                        \
        return ::assay::detail::draw_member<AssayMember>(assay_c);                              \
      })

// A bit-field or a reference has no pointer, and needs none if it is omitted.
#define ASSAY_POINTER_IF_ANY_(name)                        \
  []<class AssayClass>(::assay::detail::Tag<AssayClass>) { \
    if constexpr (requires { &AssayClass::name; }) {       \
      return &AssayClass::name;                            \
    } else {                                               \
      return 0;                                            \
    }                                                      \
  }(::assay::detail::Tag<AssayType>())

#define ASSAY_MEMBER_BY_OWN(name, ...)                                                          \
  ::assay::detail::member<ASSAY_TYPE_OF_(name), true>(                                          \
      #name, ASSAY_POINTER_IF_ANY_(name), [](auto& assay_c) {                                   \
        using AssayMember = ::assay::detail::Deferred<ASSAY_TYPE_OF_(name), decltype(assay_c)>; \
        auto assay_generator = ::assay::detail::GeneratorOf<AssayMember>::take(__VA_ARGS__);    \
        using AssayGenerator = decltype(assay_generator);                                       \
        if constexpr (::std::is_same_v<decltype(assay_c), ::assay::detail::AskForGenerator&>) { \
          return assay_generator;                                                               \
        } else {                                                                                \
          constexpr bool fits = ::std::is_same_v<AssayGenerator, ::assay::detail::Omitted> ||   \
                                ::assay::detail::GeneratorFor<AssayGenerator, AssayMember>;     \
          static_assert(fits, "ASSAY_DERIVE: the generator of member " #name                    \
                              " must take an assay::Choices& and return the member's type.");   \
          return ::assay::detail::draw_member<AssayMember>(assay_c, assay_generator);           \
        }                                                                                       \
      })

// Its argument without the parentheses that it may have.
#define ASSAY_BARE_(x) ASSAY_DROP_MARK_(ASSAY_MARK_ x)
#define ASSAY_MARK_(...) ASSAY_MARK_ __VA_ARGS__
#define ASSAY_DROP_MARK_(...) ASSAY_PASTE_MARK_(__VA_ARGS__)
#define ASSAY_PASTE_MARK_(...) ASSAY_NO_##__VA_ARGS__
#define ASSAY_NO_ASSAY_MARK_
#define ASSAY_APPLY_(macro, ...) macro(__VA_ARGS__)

// `macro(x)` for each of up to 340 arguments: each rescan expands one more.
#define ASSAY_FOR_EACH_(macro, ...) __VA_OPT__(ASSAY_SCAN_(ASSAY_EACH_(macro, __VA_ARGS__)))
#define ASSAY_EACH_(macro, first, ...) \
  macro(first) __VA_OPT__(ASSAY_EACH_AGAIN_ ASSAY_PARENTHESES_(macro, __VA_ARGS__))
#define ASSAY_EACH_AGAIN_() ASSAY_EACH_
#define ASSAY_PARENTHESES_ ()
#define ASSAY_SCAN_(...) ASSAY_SCAN3_(ASSAY_SCAN3_(ASSAY_SCAN3_(ASSAY_SCAN3_(__VA_ARGS__))))
#define ASSAY_SCAN3_(...) ASSAY_SCAN2_(ASSAY_SCAN2_(ASSAY_SCAN2_(ASSAY_SCAN2_(__VA_ARGS__))))
#define ASSAY_SCAN2_(...) ASSAY_SCAN1_(ASSAY_SCAN1_(ASSAY_SCAN1_(ASSAY_SCAN1_(__VA_ARGS__))))
#define ASSAY_SCAN1_(...) ASSAY_SCAN0_(ASSAY_SCAN0_(ASSAY_SCAN0_(ASSAY_SCAN0_(__VA_ARGS__))))
#define ASSAY_SCAN0_(...) __VA_ARGS__

// GCC gives no warning about a switch that is spelled in a system header, as an installed one is.
// A line marker ends that status, and only in a system header is it no pedantic fault itself.
// clang-format off
#ifndef __clang__
#pragma GCC system_header
# 1 "<ASSAY_DERIVE_ENUM: list each enumerator, or write (enumerator, assay::omitted)>"
#endif
#define ASSAY_SWITCH_(value) switch (value)
// clang-format on
