#include "understudy.hpp"

#include <cstdlib>

#include "assay/base/own_work.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/watch.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/standby.hpp"
#include "assay/system/threads.hpp"
#include "running.hpp"
#include "time_limit.hpp"

namespace assay::detail {
namespace {

/// The innermost body that an understudy is watching, while this lives.
class Performance {
 public:
  Performance(Journal& journal, os::Standby& understudy)
      : journal_(journal),
        understudy_(understudy),
        outer_(std::exchange(current, this)),
        outer_handler_(os::on_fatal_signal(on_signal)) {
    listen_for_exits();
    watch_for_hang();
  }
  ~Performance() {
    claim_the_end();
    understudy_.dismiss();
    current = outer_;
    os::on_fatal_signal(outer_handler_);
    watch_for_hang();
  }
  Performance(const Performance&) = delete;
  Performance& operator=(const Performance&) = delete;

  /// False in a process that the body has forked.
  bool is_here() const { return journal_.writer() == os::process_id(); }
  void move_here_from(int original) {
    if (journal_.writer() == original) journal_.set_writer(os::process_id());
    if (outer_ != nullptr) outer_->move_here_from(original);
  }

  static void listen_for_exits() {
    [[maybe_unused]] static const int once = std::atexit(on_exit) | std::at_quick_exit(on_exit);
    os::at_immediate_exit(on_immediate_exit);
  }

  static inline Performance* current = nullptr;
  /// The process that is running a body which can have no understudy, or 0.
  static inline std::atomic<int> unwatched = 0;

 private:
  /// One thread decides how the body ends, and any later one is held. False if this one has
  /// claimed it before.
  bool claim_the_end() {
    int first = 0;
    if (ending_thread_.compare_exchange_strong(first, os::thread_id())) return true;
    if (first != os::thread_id()) os::hold_thread();
    return false;
  }

  void hand_over() {
    const OwnWork exempt;
    understudy_.hand_over();
  }

  static void on_signal(int signal) {
    if (has_understudy()) {
      if (current->claim_the_end()) write_last_words(current->journal_, signal);
      current->hand_over();
    }
    const Performance* outermost = current;
    while (outermost != nullptr && outermost->outer_ != nullptr) outermost = outermost->outer_;
    if (outermost != nullptr && outermost->outer_handler_ != nullptr) {
      outermost->outer_handler_(signal);
    }
  }

  static void on_exit() {
    if (has_understudy() || unwatched == os::process_id()) os::flush_streams();
    on_immediate_exit();
  }

  /// The body's own status, which may be 0, is never passed on. This comes back to itself through
  /// `exit_now`, as handing over does, and then returns.
  static void on_immediate_exit() {
    if (has_understudy()) {
      if (!current->claim_the_end()) return;
      current->hand_over();
    } else if (int here = os::process_id(); !unwatched.compare_exchange_strong(here, 0)) {
      return;
    }
    os::exit_now(EXIT_FAILURE);
  }

  Journal& journal_;
  os::Standby& understudy_;
  Performance* outer_;
  os::FatalHandler outer_handler_;
  std::atomic<int> ending_thread_ = 0;
};

/// The original process, as the understudy sees it.
class Original final : public RunningTest {
 public:
  Original(os::Standby& standby, const Journal& journal, const Place& place)
      : standby_(standby), journal_(journal), place_(place) {}

  int descriptor() override { return standby_.descriptor(); }
  std::optional<os::ExitStatus> poll(bool has_news) override {
    if (!has_news || !standby_.is_called()) return std::nullopt;
    return os::ExitStatus{.code = os::ExitStatus::unknown};
  }
  os::ExitStatus kill() override {
    os::write_all(os::standard_errors,
                  describe({.message = place_.name + " is stuck and takes no signal, so its "
                                                     "process was killed",
                            .file = place_.file,
                            .line = place_.line}));
    os::send_signal(journal_.writer(), SIGKILL);
    os::exit_now(EXIT_FAILURE);
  }

 private:
  os::Standby& standby_;
  const Journal& journal_;
  const Place& place_;
};

/// Returns only when the original has stopped, and then in the process that goes on for it.
void watch_and_take_over(os::Standby& standby, const Place& place, Journal& journal,
                         OutcomeBuilder& builder, const Isolation& how) {
  Original original(standby, journal, place);
  OutputPipe no_output(Relay::nothing);
  const Watch watched{journal, builder, no_output, nullptr, how.watchdog};
  const Ending ending = watch(original, watched);
  standby.take_over();
  take_over_reporting_from(journal.writer());
  judge(ending, "", watched, {.name_frames = how.name_frames});
}

Outcome collect_unwatched(const Place& place, FunctionRef<void()> body) {
  Performance::listen_for_exits();
  const int outer = Performance::unwatched.exchange(os::process_id());
  Outcome outcome = collect(place, body);
  Performance::unwatched = outer;
  return outcome;
}

}  // namespace

bool has_understudy() { return Performance::current != nullptr && Performance::current->is_here(); }

void take_over_reporting_from(int original) {
  if (Link* link = Link::current()) link->take_over_from(original);
  if (Performance::current != nullptr) Performance::current->move_here_from(original);
}

Attempt collect_with_understudy(const Place& place, FunctionRef<void()> body,
                                std::optional<Deadline> due, const Isolation& how) {
  if (os::under_debugger()) return {collect(place, body)};
  // A fork of any other thread would end, with status 0, when that thread's function returns.
  if (os::thread_id() != os::process_id()) return {collect_unwatched(place, body)};
  std::optional<OwnWork> exempt(std::in_place);
  Journal journal;
  journal.memory().close_descriptor();
  journal.set_writer(os::process_id());
  const auto start = Clock::now();
  OutcomeBuilder builder(unfinished_outcome(place), due ? due->at - due->limit : start,
                         due ? due->limit : std::chrono::milliseconds());
  if (os::Standby standby; standby.is_copy()) {
    watch_and_take_over(standby, place, journal, builder, how);
    forgive_time(Clock::now() - start);
  } else {
    const Performance performance(journal, standby);
    exempt.reset();
    run_reporting_to(journal, place, body);
    exempt.emplace();
  }
  journal.read([&](Event event, Clock::time_point at,
                   std::string_view payload) { builder.apply(event, at, payload); },
               true);
  return finish_attempt(builder);
}

Outcome capture_surviving(FunctionRef<void()> body, const Isolation& how) {
  std::optional<Deadline> due;
  if (how.limit.count() > 0) due = {Clock::now() + how.limit, how.limit};
  const auto in_scope = [&] { run_scope(Scope::Kind::apart, {}, 0, body); };
  return collect_with_understudy(current_place({}), in_scope, due, how).outcome;
}

}  // namespace assay::detail
