// Turns a body with typed parameters, and its options, into what the compiled engine runs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "assay/base/function_ref.hpp"
#include "assay/property/arbitrary.hpp"
#include "assay/property/options.hpp"
#include "assay/trial/body.hpp"

namespace assay {

/// Counts the running case, once, under `name`. Safe from any thread. Throws Error outside a
/// property.
void label(std::string_view name);

/// Labels the case if `condition` holds, and fails the property if it clearly holds in under
/// `percent` of the cases.
void cover(double percent, bool condition, std::string_view name,
           Position position = Position::here());

namespace detail {
void add_score(double score, Position place);
}

/// Steers the search towards cases with a higher `score`. Each line that calls it is an aim of its
/// own, for which a case counts with its highest score. Safe from any thread, and outside a
/// property.
template <class T>
  requires std::is_arithmetic_v<T>
void maximize(T score, Position place = Position::here()) {
  detail::add_score(static_cast<double>(score), place);
}

namespace detail {

struct Property {
  static constexpr std::size_t no_example = ~std::size_t{0};

  /// Takes that example or draws an input, shows its parts, and runs the body.
  FunctionRef<void(Choices&, std::size_t example)> run;
  std::size_t examples = 0;
  std::size_t parts = 0;        ///< How many parameters the input fills.
  std::string_view parameters;  ///< As they were written, in parentheses; empty when unknown.
  Position position;
  Count cases;
  Count discards;
  Count shrinks;
  Milliseconds timeout;
  Milliseconds case_timeout;
  std::string_view seeds = {};  ///< A folder, or empty.
};

/// Tells `draws` of the body, while it lives.
class InBody {
 public:
  explicit InBody(Draws& draws) : draws_(draws) {
    if (draws.watches_body) draws.mark_body(true);
  }
  ~InBody() {
    if (draws_.watches_body) draws_.mark_body(false);
  }
  InBody(const InBody&) = delete;
  InBody& operator=(const InBody&) = delete;

 private:
  Draws& draws_;
};

/// Runs `property` as the current test, and reports into it.
void check(const Property& property);

/// Runs `body` unless `set_up` failed or skipped the running case, and then always `tear_down`.
void run_with_fixture(FunctionRef<void()> set_up, FunctionRef<void()> body,
                      FunctionRef<void()> tear_down);

template <class Parameter>
inline constexpr bool is_choices = std::is_same_v<Parameter, Choices&>;

template <class Done, class... Parameters>
struct PartsOf {
  using type = Done;
};
template <class... Done, class First, class... Rest>
struct PartsOf<Types<Done...>, First, Rest...>
    : PartsOf<std::conditional_t<is_choices<First>, Types<Done...>,
                                 Types<Done..., std::remove_cvref_t<First>>>,
              Rest...> {};

template <class Parts>
struct InputOf;
template <class... Parts>
struct InputOf<Types<Parts...>> {
  using type = std::tuple<Parts...>;
  static constexpr std::size_t parts = sizeof...(Parts);
  static constexpr bool drawable = (Drawable<Parts> && ...);
};
template <class Part>
struct InputOf<Types<Part>> {
  using type = Part;
  static constexpr std::size_t parts = 1;
  static constexpr bool drawable = Drawable<Part>;
};

/// What follows from the parameters of a body.
template <class Function>
struct Signature;

template <class Result, class... Parameters>
struct Signature<Result(Parameters...)> {
  static_assert(std::is_void_v<Result>,
                "The body of a property returns nothing: state what must hold with EXPECT_TRUE.");

  using Shape = InputOf<typename PartsOf<Types<>, Parameters...>::type>;
  using Input = typename Shape::type;

  struct Options {
    GeneratorOption<Input> generator = {};
    Examples<Input> examples = {};
    Count cases = {};
    Count discards = {};
    Count shrinks = {};
    Milliseconds timeout = {};
    Milliseconds case_timeout = {};
    std::string_view seeds = {};
  };

  /// What `options` borrow must outlive the call.
  template <bool has_generator, class Body>
  static void check(Body& body, const Options& options, std::string_view parameters,
                    Position position) {
    constexpr bool can_draw = has_generator || Shape::drawable;
    static_assert(can_draw,
                  "Assay has no generator for a parameter of this property. Use ASSAY_DERIVE on "
                  "its type, specialise assay::Arbitrary, or give the property a .generator.");
    if constexpr (can_draw) {
      const auto run = [&](Choices& c, std::size_t example) {
        Input input = example == Property::no_example ? draw<has_generator>(c, options)
                                                      : options.examples[example];
        call(body, c, input, std::index_sequence_for<Parameters...>());
      };
      detail::check({run, options.examples.size(), Shape::parts, parameters, position,
                     options.cases, options.discards, options.shrinks, options.timeout,
                     options.case_timeout, options.seeds});
    }
  }

 private:
  template <bool has_generator>
  static Input draw(Choices& c, [[maybe_unused]] const Options& options) {
    // The parts are shown by `call`, not as values that the body drew.
    struct Quiet {
      int& depth;
      ~Quiet() { --depth; }
    } const quiet{++draws_of(c).depth};
    if constexpr (has_generator) {
      return options.generator(c);
    } else {
      return part<Input>(c);
    }
  }

  template <std::size_t index>
  static auto& argument(Choices& c, Input& input) {
    constexpr bool choices[] = {is_choices<Parameters>...};
    if constexpr (choices[index]) {
      return c;
    } else if constexpr (Shape::parts == 1) {
      return input;
    } else {
      return std::get<index - static_cast<std::size_t>(std::count(choices, choices + index, true))>(
          input);
    }
  }

  template <class T>
  static void show_part(Draws& draws, const T& part) {
    if constexpr (!std::is_same_v<T, Choices>) draws.show(input_text(part));
  }

  template <class Body, std::size_t... index>
  static void call(Body& body, Choices& c, [[maybe_unused]] Input& input,
                   std::index_sequence<index...> /*indexes*/) {
    if (draws_of(c).showing) (show_part(draws_of(c), argument<index>(c, input)), ...);
    const InBody in_body(draws_of(c));
    body(static_cast<Parameters&&>(argument<index>(c, input))...);
  }
};

/// Whether the options, as they were written, start with `.generator`.
constexpr bool names_generator(std::string_view options) {
  const std::size_t name = options.find_first_not_of(". ");
  return name != std::string_view::npos && options.substr(name).starts_with("generator");
}

}  // namespace detail
}  // namespace assay
