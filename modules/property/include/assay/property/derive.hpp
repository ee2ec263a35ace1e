// ASSAY_DERIVE: a generator and a printer from a list of members. It expands to one function, found
// by argument-dependent lookup, so that `template <class T>` may stand before it. A member needs a
// generator only if the type is drawn, and a printer only if it is printed.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>

#include "assay/property/arbitrary.hpp"
#include "assay/property/shape.hpp"
#include "assay/snapshot/print.hpp"

namespace assay {

namespace detail {

/// The type as ASSAY_DERIVE spelt it, less parentheses and template arguments.
std::string_view derived_name(std::string_view spelling);
[[noreturn]] void refuse_endless(std::string_view spelling);

template <class T, bool own, class Pointer, class Draw>
constexpr Member<T, Pointer, Draw, own> member(const char* name, Pointer pointer, Draw draw) {
  return {name, pointer, draw};
}

template <class... M>
struct Members : M... {
  using All = Types<typename M::Type...>;
  /// What a generator of the user's makes is taken to end.
  using Drawn = Types<std::conditional_t<M::has_own_generator, int, typename M::Type>...>;

  const char* spelling;

  template <class T>
  T draw([[maybe_unused]] Choices& c) const {
    if constexpr (std::is_default_constructible_v<T> &&
                  (std::is_assignable_v<decltype(std::declval<T&>().*M::pointer),
                                        typename M::Type> &&
                   ...)) {
      T value{};
      ((value.*M::pointer = M::draw(c)), ...);
      return value;
    } else {
      return T{M::draw(c)...};
    }
  }

  template <class T>
  void print(Printer& out, [[maybe_unused]] const T& value) const {
    out.open(derived_name(spelling));
    (out.member(M::name, value.*M::pointer), ...);
    out.close();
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
  static auto take(T (*function)(Choices&)) { return function; }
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
  if constexpr (!GeneratorFor<G, T>) {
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

template <class E, std::size_t count>
struct Enumerators {
  struct Entry {
    E value;
    const char* name;
  };
  const char* spelling;
  Entry entries[count];
};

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
    return ::assay::detail::members(#type ASSAY_FOR_EACH_(ASSAY_MEMBER_, __VA_ARGS__)); \
  }                                                                                     \
  using ::assay::detail::derived::PrintTo

/// ASSAY_DERIVE_ENUM(Color, red, green, blue). The first is the simplest.
#define ASSAY_DERIVE_ENUM(type, ...)                                                         \
  [[maybe_unused]] constexpr auto assay_enumerators(::assay::detail::Tag<type>) {            \
    using AssayType = type;                                                                  \
    return ::assay::detail::Enumerators<type, 0 ASSAY_FOR_EACH_(ASSAY_COUNT_, __VA_ARGS__)>{ \
        #type, {ASSAY_FOR_EACH_(ASSAY_ENUMERATOR_, __VA_ARGS__)}};                           \
  }                                                                                          \
  using ::assay::detail::derived::PrintTo

#define ASSAY_COUNT_(name) +1  // NOLINT(bugprone-macro-parentheses)
#define ASSAY_ENUMERATOR_(name) {AssayType::name, #name},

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

#define ASSAY_MEMBER_BY_OWN(name, ...)                                                             \
  ::assay::detail::member<ASSAY_TYPE_OF_(name), true>(#name, &AssayType::name, [](auto& assay_c) { \
    using AssayMember = ::assay::detail::Deferred<ASSAY_TYPE_OF_(name), decltype(assay_c)>;        \
    auto assay_generator = ::assay::detail::GeneratorOf<AssayMember>::take(__VA_ARGS__);           \
    constexpr bool fits = ::assay::detail::GeneratorFor<decltype(assay_generator), AssayMember>;   \
    static_assert(fits, "ASSAY_DERIVE: the generator of member " #name                             \
                        " must take an assay::Choices& and return the member's type.");            \
    return ::assay::detail::draw_member<AssayMember>(assay_c, assay_generator);                    \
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
