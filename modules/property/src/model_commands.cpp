#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/property/stateful.hpp"
#include "assay/trial/scope.hpp"

namespace assay {
namespace detail {
namespace {

bool case_has_stopped() {
  const Scope* const scope = Scope::current();
  return scope != nullptr && (scope->failed() || scope->skipped());
}

/// The draw is among all the commands, so that it means the same when an earlier step is removed.
const ModelCommand* draw_command(Draws& draws, const std::vector<ModelCommand>& commands) {
  const std::size_t first = draw_index(draws, DrawKind::alternative, commands.size());
  for (std::size_t step = 0; step < commands.size(); ++step) {
    const ModelCommand& command = commands[(first + step) % commands.size()];
    if (command.is_possible()) return &command;
  }
  return nullptr;
}

/// What a command's body draws for itself is shown, as what the property's body draws is.
void run_step(Choices& c, const ModelCommand& command, int body_depth) {
  Draws& draws = draws_of(c);
  struct Restore {
    int& depth;
    int inside = depth;
    ~Restore() { depth = inside; }
  } const restore{draws.depth};
  command.run(c, [&](FunctionRef<std::vector<std::string>()> arguments) {
    draws.depth = body_depth;
    if (!draws.showing || body_depth > 0) return;
    const OwnWork own;
    draws.show_at(fmt::format("{}({})", command.name().text, join(arguments(), ", ")),
                  command.name().at);
  });
}

}  // namespace
}  // namespace detail

void run_commands(Choices& c, std::size_t max, const std::vector<ModelCommand>& commands,
                  detail::FunctionRef<void()> invariant) {
  using namespace detail;
  if (commands.empty()) refuse("run_commands was given no commands.");
  Draws& draws = draws_of(c);
  const int body_depth = draws.depth;
  if (invariant) invariant();
  const OpenSpan span(draws, SpanKind::list, label_for<ModelCommand>());
  for (std::size_t left = draw_length(draws, 0, max); left > 0 && !case_has_stopped(); --left) {
    const OpenItem item(draws);
    const ModelCommand* const command = draw_command(draws, commands);
    if (command == nullptr) return;
    run_step(c, *command, body_depth);
    if (invariant && !case_has_stopped()) invariant();
  }
}

}  // namespace assay
