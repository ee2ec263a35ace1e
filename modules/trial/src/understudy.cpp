#include "understudy.hpp"

#include <cstdlib>

#include "assay/supervisor/link.hpp"
#include "assay/supervisor/watch.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/inheritance.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/threads.hpp"
#include "running.hpp"

namespace assay::detail {
namespace {

struct Performance {
  Journal& journal;
  os::Child& understudy;
  os::FatalHandler outer_handler;
};
Performance* performance = nullptr;

/// The journal's writer, negated, tells the understudy that the original has stopped for good.
void hand_over() {
  os::stop_after({});
  performance->journal.set_writer(-os::process_id());
  const os::ExitStatus status = performance->understudy.wait();
  constexpr int signal_base = 128;
  os::exit_now(status.signal != 0 ? signal_base + status.signal : status.code);
}

void hand_over_on_signal(int signal) {
  if (has_understudy()) {
    write_last_words(performance->journal, signal);
    hand_over();
  }
  if (performance != nullptr && performance->outer_handler != hand_over_on_signal &&
      performance->outer_handler != nullptr) {
    performance->outer_handler(signal);
  }
}

/// The original process, as the understudy sees it.
class Original final : public RunningTest {
 public:
  explicit Original(const Journal& journal) : journal_(journal) {}
  int descriptor() override { return -1; }
  std::optional<os::ExitStatus> poll(bool /*has_news*/) override {
    return journal_.writer() < 0 ? std::optional(os::ExitStatus{.code = os::ExitStatus::unknown})
                                 : std::nullopt;
  }
  os::ExitStatus kill() override {
    // It has blocked the signal, so it cannot hand over. The understudy dies with it.
    os::send_signal(journal_.writer(), SIGKILL);
    return {.signal = SIGKILL};
  }

 private:
  const Journal& journal_;
};

void take_over(Journal& journal, OutcomeBuilder& builder) {
  Original original(journal);
  std::vector<int> held = os::connections();
  const auto let_go = [&]() -> std::optional<Failure> {
    os::release_connections_closed_by(std::abs(journal.writer()), held);
    return std::nullopt;
  };
  OutputPipe no_output(Relay::nothing);
  const Watch watched{journal, builder, no_output, nullptr, let_go};
  const Ending ending = watch(original, watched);
  judge(ending, "", watched, {});
  const int stopped = -journal.writer();
  if (Link* link = Link::current()) link->take_over_from(stopped);
  os::TemporaryFolder::inherit_from(stopped);
}

}  // namespace

bool has_understudy() {
  return performance != nullptr && performance->journal.writer() == os::process_id();
}

Outcome collect_with_understudy(const Place& place, FunctionRef<void()> body,
                                std::optional<Deadline> due) {
  // A fork of any other thread would end, with status 0, when that thread's function returns.
  if (os::thread_id() != os::process_id() || os::under_debugger()) return collect(place, body);
  [[maybe_unused]] static const int on_exit = std::atexit([] {
    if (has_understudy()) hand_over();
  });
  Journal journal;
  journal.set_writer(os::process_id());
  const auto start = Clock::now();
  OutcomeBuilder builder({.name = place.name, .file = place.file, .line = place.line},
                         due ? due->at - due->limit : start,
                         due ? due->limit : std::chrono::milliseconds());
  if (std::optional<os::Child> understudy = os::fork_child()) {
    Performance own{journal, *understudy, os::on_fatal_signal(hand_over_on_signal)};
    Performance* const outer = std::exchange(performance, &own);
    run_reporting_to(journal, place, body);
    understudy->signal(SIGKILL);
    performance = outer;
    os::on_fatal_signal(own.outer_handler);
    journal.read([&](Event event, Clock::time_point at,
                     std::string_view payload) { builder.apply(event, at, payload); },
                 true);
  } else {
    take_over(journal, builder);
    if (auto& limits = running().limits) limits->forgive(Clock::now() - start);
    if (performance != nullptr) performance->journal.set_writer(os::process_id());
  }
  return finish_body(builder);
}

}  // namespace assay::detail
