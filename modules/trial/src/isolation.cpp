// The starting side of an Isolator. It is the supervisor of the processes that it starts.
#include "assay/trial/isolation.hpp"

#include <csignal>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/attempts.hpp"
#include "assay/supervisor/gtest_flags.hpp"
#include "assay/supervisor/launch.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/supervisor/watch.hpp"
#include "assay/system/affinity.hpp"
#include "assay/system/inheritance.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/native_path.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/shared_memory.hpp"
#include "assay/trial/context.hpp"
#include "errand.hpp"
#include "parts.hpp"

namespace assay::detail {

class Isolator::State {
 public:
  State(Serve serve, std::size_t slate_size, LastResort last_resort)
      : serve_(serve), slate_size_(slate_size), last_resort_(last_resort) {}

  void serve_if_asked() {
    const Piece* const piece = piece_at(path_);
    if (piece != nullptr) serve_in_new_process(*piece, serve_, slate_size_);
  }

  Outcome run(std::string input, const Isolation& how) {
    if (is_on_errand()) return {.status = Status::passed};
    if (is_debugged()) return run_here(input, how);
    if (!os::can_fork() || !os::fork_loses_nothing()) {
      if (auto outcome = run_afresh(input, how)) return std::move(*outcome);
      if (!os::can_fork() || last_resort_ == LastResort::this_process) return run_here(input, how);
    }
    Outcome outcome = *run_in_processes(Start::fork, input, how);
    if (!used_mocks_ || outcome.status != Status::passed) return outcome;
    // Only a whole program comes to the checks that GoogleMock makes as mocks and the program end.
    Isolation whole = how;
    whole.shares_temp_dir = false;
    const std::string slate(this->slate(), std::min(slate_size_, Journal::slate_start_size));
    std::optional<Outcome> again = run_afresh(std::move(input), whole);
    slate.copy(this->slate(), slate.size());
    return again && again->status == Status::failed && !failed_before_end_ ? *again : outcome;
  }

  std::optional<Outcome> run_afresh(std::string input, const Isolation& how) {
    const bool can_ask = running().arguments && test_ && (slate_size_ == 0 || journal().slate());
    if (is_on_errand() || !can_ask || is_out_of_reach_) return std::nullopt;
    std::optional<Outcome> outcome;
    try {
      outcome = run_in_processes(Start::spawn, std::move(input), how);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): as when the test has changed its user
    }
    is_out_of_reach_ = !outcome;
    return outcome;
  }

  Outcome run_here(std::string_view input, const Isolation& how) {
    if (is_on_errand()) return {.status = Status::passed};
    ran_here = true;
    const EnteredPart entered =
        EnteredPart::unnamed(fmt::format("{}//here {}", path_, runs_here_++));
    return collect(current_place(how.name), [&] {
      set_time_limit(how.limit);
      char* const shared = slate();
      const OwnWork::Pause tests_work;
      serve_(input, shared);
    });
  }

  char* slate() {
    if (slate_size_ == 0) return nullptr;
    if (char* const shared = journal().slate()) return shared;
    return (own_slate_ ? *own_slate_ : own_slate_.emplace(slate_size_)).data();
  }

  bool ran_here = false;

 private:
  enum class Start { fork, spawn };

  Journal& journal() { return journal_ ? *journal_ : *(journal_ = std::make_unique<Journal>()); }

  std::optional<Outcome> run_in_processes(Start start, std::string input, const Isolation& how) {
    ran_here = false;
    Request request{.suite_file = current_suite() != nullptr ? current_suite()->file : "",
                    .test = test_ ? test_->name : "",
                    .pieces = {running().pieces.begin(), running().pieces.begin() + outer_pieces_},
                    .seed = run_seed()};
    if (const Link* link = Link::current()) {
      request.row = link->request().row;
      request.levels = link->request().levels;
    }
    for (const EndedPart& part : ended_parts()) request.ended.push_back({part.path, part.outcome});
    request.pieces.push_back({path_, std::move(input), how.limit.count(), how.checks_exit});
    if (how.shares_temp_dir && start == Start::spawn) {
      request.pieces.back().temp_dir = os::to_text(TestRunner().temp_dir());
    }
    Attempts attempts;
    for (bool is_first = true, again = true; again; is_first = false) {
      std::optional<Attempt> attempt = run_process(start, request, how);
      if (!attempt && is_first) return std::nullopt;
      again = attempt && attempts.add(std::move(*attempt), request);
    }
    return std::move(attempts).outcome();
  }

  /// Nothing if it did not get as far as the piece.
  std::optional<Attempt> run_process(Start start, Request& request, const Isolation& how) {
    OutputPipe output(Relay::nothing);
    request.marked_output = output.id();
    journal().reset();
    char* const shared_slate = slate();
    journal().write(Event::request, to_binary(request));
    OutcomeBuilder builder(unfinished_outcome(current_place(how.name)), Clock::now(),
                           time_to_reach_);
    std::optional<os::TemporaryFolder> temporary;
    if (start == Start::spawn) temporary.emplace(sandbox_root());
    SanitizerReports reports;
    ChildTest child(start == Start::spawn ? spawn(request, output, reports, temporary->path())
                                          : fork(output, reports, shared_slate));
    const Watch watched{journal(), builder, output};
    Ending ending = watch(child, watched);
    if (start == Start::spawn) os::signal_group(child.id(), os::kill_signal);
    SanitizerFindings found = reports.take();
    if (start == Start::spawn) {
      if (!builder.started) return std::nullopt;
      // Between the piece and the exit, the rest of the test may do anything.
      if (builder.ended && !(builder.finished && how.checks_exit && !ending.stopped_for)) {
        ending = {};
        found = {};
        builder.finished = true;
        builder.last_words.reset();
      }
    } else if (Link::current() == nullptr && !builder.finished) {
      // A supervisor would remove them with the test's TMPDIR.
      os::remove_folders_of(child.id());
    }
    used_mocks_ = !builder.slow.empty();
    failed_before_end_ = builder.failed_before_end || !builder.ended;
    Attempt attempt =
        judge(ending, watched, {.name_frames = how.name_frames, .reports = std::move(found)});
    const auto end =
        builder.ended.value_or(builder.last_words ? builder.last_words->at : ending.at);
    attempt.outcome.duration_ms = milliseconds_in(end - builder.started.value_or(end));
    return attempt;
  }

  os::Child fork(OutputPipe& output, const SanitizerReports& reports, char* shared_slate) {
    const std::string journal_path = journal().memory().path();
    // On a busy machine, a fork that starts on another processor waits long for its turn there.
    os::Pinning pinning;
    pinning.pin_here();
    std::optional<os::Child> child = os::fork_child();
    pinning.release();
    if (child) return std::move(*child);
    os::duplicate(output.write_end(), os::standard_output);
    os::duplicate(output.write_end(), os::standard_errors);
    os::set_variable(journal_variable, journal_path);
    reports.enter();
    Link::attach(std::move(journal_));
    serve_in_fork(serve_, shared_slate);
  }

  os::Child spawn(const Request& request, OutputPipe& output, SanitizerReports& reports,
                  const std::string& temporary) {
    const int link = journal().memory().descriptor();
    os::Spawn how{.arguments = os::command_to_start_again(),
                  .environment = reports.environment(suite_environment({})),
                  .folder = test_->start_folder,
                  .output = output.write_end(),
                  .errors = output.write_end(),
                  .shared = {link},
                  .own_group = true};
    const auto append = [](std::vector<std::string>& to, const std::vector<std::string>& more) {
      to.insert(to.end(), more.begin(), more.end());
    };
    if (const Suite* suite = current_suite(); suite != nullptr && !suite->emulator.empty())
      how.arguments = suite->command_with({});
    append(how.arguments, {running().arguments->begin(), running().arguments->end()});
    append(how.arguments, gtest_flags(request));
    append(how.arguments, {"--gtest_output=", "--gtest_repeat=1", "--gtest_break_on_failure=0"});
    append(how.environment, gtest_variables(request, !os::can_fork()));
    append(how.environment, temporary_variables(temporary));
    append(how.environment,
           {fmt::format("ASSAY_SEED={}", request.seed), fmt::format("{}={}", link_variable, link),
            fmt::format("{}={}", journal_variable, journal().memory().path()),
            "TEST_PREMATURE_EXIT_FILE"});
    return os::spawn(how);
  }

  Serve serve_;
  std::size_t slate_size_;
  LastResort last_resort_;
  std::string path_ = EnteredPart::next_unnamed_path();
  std::ptrdiff_t outer_pieces_ = static_cast<std::ptrdiff_t>(running().pieces_entered);
  std::optional<Framework::RunningTest> test_ =
      running().framework != nullptr ? running().framework->running_test() : std::nullopt;
  std::chrono::milliseconds time_to_reach_ = time_for_errand();

  std::unique_ptr<Journal> journal_;
  std::optional<os::SharedMemory> own_slate_;  ///< Where the journal has none.
  std::size_t runs_here_ = 0;
  bool is_out_of_reach_ = false;
  // Of the last process.
  bool used_mocks_ = false;
  bool failed_before_end_ = false;
};

Isolator::Isolator(Serve serve, std::size_t slate_size, LastResort last_resort) {
  {
    const OwnWork exempt;
    join_running_test();
    state_ = std::make_unique<State>(serve, slate_size, last_resort);
  }
  state_->serve_if_asked();
}

Isolator::~Isolator() = default;

Outcome Isolator::run(std::string input, const Isolation& how) {
  const OwnWork exempt;
  return state_->run(std::move(input), how);
}

std::optional<Outcome> Isolator::run_afresh(std::string input, const Isolation& how) {
  const OwnWork exempt;
  return state_->run_afresh(std::move(input), how);
}

Outcome Isolator::run_here(std::string_view input, const Isolation& how) {
  return state_->run_here(input, how);
}

char* Isolator::slate() {
  const OwnWork exempt;
  return state_->slate();
}

bool Isolator::ran_here() const { return state_->ran_here; }

Outcome isolate(FunctionRef<void()> body, const Isolation& how) {
  const auto serve = [&](std::string_view /*input*/, char* /*slate*/) {
    run_scope(how.name.empty() ? Scope::Kind::apart : Scope::Kind::test, how.name, 0, body);
  };
  return Isolator(serve).run({}, how);
}

}  // namespace assay::detail
