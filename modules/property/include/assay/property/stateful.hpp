// Model-based testing. `run_commands` draws each command as it goes. `commands` makes a whole
// history as a value, and `agree` checks a system against its model on one.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "assay/base/function_ref.hpp"
#include "assay/property/choices.hpp"
#include "assay/trial/body.hpp"

namespace assay {

namespace detail {

template <class T>
struct Unoptional {
  using type = T;
};
template <class T>
struct Unoptional<std::optional<T>> {
  using type = T;
};

template <class Model, class Next>
using CommandOf = typename Unoptional<std::invoke_result_t<Next&, Choices&, const Model&>>::type;

template <class Model, class Advance, class Command>
void advance_model(Model& model, Advance& advance, const Command& command) {
  if constexpr (requires { model = advance(std::move(model), command); }) {
    model = advance(std::move(model), command);
  } else if constexpr (requires { model = advance(model, command); }) {
    model = advance(model, command);
  } else {
    static_assert(!std::is_invocable_v<Advance&, Model&&, const Command&>,
                  "advance must return the next model, or take the model by reference.");
    advance(model, command);
  }
}

/// The steps that `agree` has begun. If the test fails in one, by a check, an exception, a crash or
/// a hang, they become a note.
class StepsSoFar {
 public:
  using List = FunctionRef<std::vector<std::string>()>;

  explicit StepsSoFar(List list);
  ~StepsSoFar();
  StepsSoFar(const StepsSoFar&) = delete;
  StepsSoFar& operator=(const StepsSoFar&) = delete;

  /// For a message that lists them itself. There is then no note.
  void dismiss();

 private:
  std::shared_ptr<List> list_;  ///< The note shares it, and may outlive this.
  int exceptions_;
};

struct Disagreement {
  std::vector<std::string> steps;  ///< Up to the one that failed.
  std::string system;
  std::string model;
  bool differ = true;  ///< Otherwise it was `valid` that failed.
};
void fail_disagreement(const Disagreement& found, Position position);

/// A command's name, and the line that has it.
struct CommandName {
  template <class Text>
  CommandName(const Text& name, Position place = Position::here()) : text(name), at(place) {}
  std::string text;
  Position at;
};

/// Told of a command's arguments before it runs. They are printed only if they are wanted.
using Announce = FunctionRef<void(FunctionRef<std::vector<std::string>()> arguments)>;

template <class Result, class... Parameters>
Types<Parameters...> parameters_of(Result (*)(Parameters...));
template <class Result, class Class, class... Parameters>
Types<Parameters...> parameters_of(Result (Class::*)(Parameters...) const);
template <class Body>
auto parameters_of(const Body&) -> decltype(parameters_of(&Body::operator()));

template <class T, std::size_t index, class Generators>
T draw_argument(Choices& c, Generators& generators) {
  if constexpr (index < std::tuple_size_v<Generators>) {
    return c.draw(std::get<index>(generators));
  } else {
    return c.draw<T>();
  }
}

template <class Body, class Generators, class... Parameters, std::size_t... index>
void run_command([[maybe_unused]] Choices& c, Announce announce, const Body& body,
                 [[maybe_unused]] Generators& generators, Types<Parameters...> /*types*/,
                 std::index_sequence<index...> /*indexes*/) {
  static_assert(std::is_void_v<std::invoke_result_t<const Body&, Parameters...>>,
                "A command returns nothing: state what must hold with EXPECT_SAME.");
  static_assert(std::tuple_size_v<Generators> <= sizeof...(Parameters),
                "This command has more generators than parameters.");
  [[maybe_unused]] std::tuple<std::remove_cvref_t<Parameters>...> arguments{
      draw_argument<std::remove_cvref_t<Parameters>, index>(c, generators)...};
  announce([&] { return std::vector<std::string>{input_text(std::get<index>(arguments))...}; });
  body(static_cast<Parameters&&>(std::get<index>(arguments))...);
}

}  // namespace detail

/// One thing that can be done to a system and its model. `assay::command` makes it.
class ModelCommand {
 public:
  template <class Run>
  ModelCommand(detail::CommandName name, Run run) : name_(std::move(name)) {
    keep(std::move(run), run_, run_owner_);
  }

  /// A copy that runs only while `condition()` holds.
  template <class Condition>
  [[nodiscard]] ModelCommand when(Condition condition) const {
    ModelCommand copy = *this;
    keep([condition, earlier = *this]() mutable { return earlier.is_possible() && condition(); },
         copy.condition_, copy.condition_owner_);
    return copy;
  }

  const detail::CommandName& name() const { return name_; }
  bool is_possible() const { return !condition_ || condition_(); }
  void run(Choices& c, detail::Announce announce) const { run_(c, announce); }

 private:
  template <class F, class Ref>
  static void keep(F function, Ref& ref, std::shared_ptr<void>& owner) {
    const auto kept = std::make_shared<F>(std::move(function));
    ref = *kept;
    owner = kept;
  }

  detail::CommandName name_;
  detail::FunctionRef<void(Choices&, detail::Announce)> run_;
  detail::FunctionRef<bool()> condition_;
  std::shared_ptr<void> run_owner_;
  std::shared_ptr<void> condition_owner_;
};

/// The parameters of `body` are drawn by `generators`, and the rest of them by their Arbitrary.
template <class Body, Generator... G>
ModelCommand command(detail::CommandName name, Body body, G... generators) {
  return {std::move(name),
          [body, all = std::tuple(generators...)](Choices& c, detail::Announce announce) mutable {
            [&]<class... P>(detail::Types<P...> types) {
              detail::run_command(c, announce, body, all, types, std::index_sequence_for<P...>());
            }(decltype(detail::parameters_of(body))());
          }};
}

/// Runs up to `max` of those that are possible, and `invariant` before the first and after each. It
/// stops at the first failure, whose report has a line for each step.
void run_commands(Choices& c, std::size_t max, const std::vector<ModelCommand>& commands,
                  detail::FunctionRef<void()> invariant = {});

/// Up to `max` commands. `next(c, model)` gives one that is valid for `model`, or std::nullopt to
/// end the history, and `advance(model, command)` the model after it. Both must be pure.
template <class Model, class Next, class Advance>
std::vector<detail::CommandOf<Model, Next>> commands(Choices& c, std::size_t max, Model initial,
                                                     Next&& next, Advance&& advance,
                                                     Position at = Position::here()) {
  using Drawn = detail::CommandOf<Model, Next>;
  return c.draw(
      [&](Choices&) {
        detail::Draws& draws = detail::draws_of(c);
        const detail::OpenSpan span(draws, detail::SpanKind::list, detail::label_of(next));
        std::vector<Drawn> history;
        std::size_t count = detail::draw_length(draws, 0, max);
        for (history.reserve(count); count > 0; --count) {
          const detail::OpenItem item(draws);
          std::optional<Drawn> command = next(c, std::as_const(initial));
          if (!command) break;
          detail::advance_model(initial, advance, *command);
          history.push_back(std::move(*command));
        }
        return history;
      },
      at);
}

/// The default `valid` of a Machine.
struct AlwaysValid {
  bool operator()(const auto& /*system*/, const auto& /*model*/) const { return true; }
};

/// A system and its model. `step(system, command)` and `step_model(model, command)` each change
/// their first argument and return what was observed; `valid(system, model)` must hold after each.
/// Clang 16 deduces the types only from members that are given in order, without their names.
template <class System, class Model, class Step, class StepModel, class Valid = AlwaysValid>
struct Machine {
  System system;
  Model model;
  Step step;
  StepModel step_model;
  Valid valid = {};
};

template <class System, class Model, class Step, class StepModel, class Valid = AlwaysValid>
Machine(System, Model, Step, StepModel, Valid = {})
    -> Machine<System, Model, Step, StepModel, Valid>;

/// Runs `history` on `machine`, and fails the test at the first step where the two observations
/// differ or `valid` is false. Returns whether none did. `machine` is a Machine, or a struct with
/// those members, in which `step`, `step_model` and `valid` may take just the command, or nothing.
template <class M, class History>
bool agree(M&& machine, const History& history, Position position = Position::here()) {
  const auto step = [&](const auto& command) {
    if constexpr (requires { machine.step(machine.system, command); }) {
      return machine.step(machine.system, command);
    } else {
      return machine.step(command);
    }
  };
  const auto step_model = [&](const auto& command) {
    if constexpr (requires { machine.step_model(machine.model, command); }) {
      return machine.step_model(machine.model, command);
    } else {
      return machine.step_model(command);
    }
  };
  const auto valid = [&]() -> bool {
    if constexpr (requires { machine.valid(machine.system, machine.model); }) {
      return machine.valid(machine.system, machine.model);
    } else if constexpr (requires { machine.valid(machine.system); }) {
      return machine.valid(machine.system);
    } else {
      return machine.valid();
    }
  };

  std::size_t begun = 0;
  const auto list_steps = [&] {
    std::vector<std::string> steps;
    for (auto at = std::begin(history); steps.size() < begun; ++at) {
      steps.push_back(detail::input_text(*at));
    }
    return steps;
  };
  detail::StepsSoFar so_far(list_steps);
  for (const auto& command : history) {
    ++begun;
    const auto seen = step(command);
    const auto expected = step_model(command);
    const bool same = detail::comparing::same(seen, expected);
    if (same && valid()) continue;
    so_far.dismiss();
    detail::fail_disagreement(
        {list_steps(), detail::input_text(seen), detail::input_text(expected), !same}, position);
    return false;
  }
  return true;
}

}  // namespace assay
