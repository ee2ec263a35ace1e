#include "assay/fakes/surroundings.hpp"

#include <algorithm>
#include <cstdio>
#include <iostream>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/fakes/script.hpp"
#include "assay/system/replaced_stream.hpp"
#include "assay/trial/last_check.hpp"
#include "assay/trial/scope.hpp"

namespace assay {
namespace {

/// The C++ streams have buffers of their own after sync_with_stdio(false).
void flush_console() {
  std::cout.flush();
  std::clog.flush();
  std::wcout.flush();
  std::wclog.flush();
  std::fflush(stdout);
  std::fflush(stderr);
}

/// Leaves the descriptor at the first byte that no stream has handed out, and their buffers empty.
void settle_input() {
  detail::os::give_back_read_ahead();
  if (std::streambuf* buffer = std::cin.rdbuf()) {
    const std::streampos reached = buffer->pubseekoff(0, std::ios::cur, std::ios::in);
    if (reached != std::streampos(-1)) buffer->pubseekpos(reached, std::ios::in);
  }
  // Seeking makes the C library remember a position, which the next descriptor will not have.
  detail::os::give_back_read_ahead();
}

void forget_input() {
  settle_input();
  std::cin.clear();
  std::wcin.clear();
}

}  // namespace

struct MemoryConsole::State {
  detail::os::CapturedOutput out{detail::os::standard_output};
  detail::os::CapturedOutput err{detail::os::standard_errors};
};

MemoryConsole::MemoryConsole() {
  flush_console();
  state_ = std::make_unique<State>();
}

MemoryConsole::~MemoryConsole() {
  detail::check_script([this] {
    flush_console();
    const detail::Scope* scope = detail::Scope::current();
    if (scope == nullptr || !scope->failed()) return;
    const std::string captured_out = out();
    const std::string captured_err = err();
    state_.reset();
    std::cout << captured_out << std::flush;
    std::cerr << captured_err;
  });
}

std::string MemoryConsole::out() const {
  const detail::OwnWork exempt;
  flush_console();
  return state_->out.content();
}

std::string MemoryConsole::err() const {
  const detail::OwnWork exempt;
  flush_console();
  return state_->err.content();
}

void MemoryConsole::clear() {
  const detail::OwnWork exempt;
  flush_console();
  state_->out.clear();
  state_->err.clear();
}

struct ScriptedInput::State {
  State(std::string script, Position where)
      : text(std::move(script)), position(where), stream(text) {}

  void check_used() const {
    if (stream.position() > 0 || text.empty()) return;
    detail::fail_unused(position, fmt::format("ScriptedInput was left unused: nothing read {}",
                                              detail::show_bytes(text)));
  }

  std::string text;
  Position position;
  detail::os::FedInput stream;
  detail::LastCheck if_leaked{[this] { check_used(); }};
};

ScriptedInput::ScriptedInput(std::string text, Position position) {
  const detail::OwnWork exempt;  // The standard streams are exempt from budgets, faked or not.
  forget_input();
  state_ = std::make_unique<State>(std::move(text), position);
}

ScriptedInput::~ScriptedInput() {
  // Before the read-ahead is given back, since a look at the first byte is a use.
  detail::check_script([this] { state_->check_used(); });
  detail::check_script([] { forget_input(); });
}

std::string ScriptedInput::unread() const {
  settle_input();
  return state_->text.substr(std::min(state_->stream.position(), state_->text.size()));
}

}  // namespace assay
