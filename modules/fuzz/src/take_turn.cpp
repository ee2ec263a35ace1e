// What a property does in place of its usual run, when `assay fuzz` has given it a turn. The test's
// own process runs no case. It starts one worker after another, and looks into how each has ended.
#include "assay/base/format.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/journal.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/environment.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/reporting.hpp"
#include "stored_inputs.hpp"
#include "triage.hpp"
#include "verdict.hpp"

namespace assay::detail {
namespace {

using std::chrono::milliseconds;

static_assert(sizeof(SearchState) <= Journal::slate_capacity);

/// About how many blocks of instrumented code run in a millisecond.
constexpr double blocks_per_ms = 200'000;

class Turn {
 public:
  Turn(const Property& property, std::string order_file, TurnOrder order)
      : property_(property),
        order_file_(std::move(order_file)),
        order_(std::move(order)),
        plan_(make_plan(property, order_.regression_dir)),
        known_(order_.shared_folder + "/failures"),
        triage_(property, plan_, order_, known_),
        serve_([this](std::string_view input, char* slate) {
          work(*reinterpret_cast<SearchState*>(slate),
               milliseconds(std::stoll(std::string(input))));
        }),
        isolator_(serve_, sizeof(SearchState), Isolator::LastResort::this_process) {}

  void take() {
    if (is_on_errand()) return;
    if (order_.is_first && triage_.report_given_cases()) {
      return write_account(order_file_, {.is_whole = true});
    }
    SearchState& state = *reinterpret_cast<SearchState*>(isolator_.slate());
    state.slowest_case_ms = order_.slowest_case_ms;
    StoredInputs stored(property_, plan_, order_);
    stored.fill(state.inbox);
    const Clock::time_point end = Clock::now() + milliseconds(order_.search_ms);
    Next next = Next::worker;
    do {
      next = run_worker(state, std::chrono::ceil<milliseconds>(end - Clock::now()));
    } while (next == Next::worker && Clock::now() < end && !state.corpus.is_full());

    TurnAccount account = account_of(state);
    account.has_read_seeds = state.inbox.empty();
    account.notices = stored.save(state);
    account.is_whole = next != Next::nothing;
    write_account(order_file_, account);
  }

 private:
  enum class Next { worker, turn, nothing };

  void work(SearchState& state, milliseconds time) {
    const auto tell = [&] { write_account(order_file_, account_of(state)); };
    run_scope(Scope::Kind::apart, {}, 0, [&] {
      Worker(property_, state, known_, triage_.limits(), tell).search(order_.seed, time);
    });
  }

  Next run_worker(SearchState& state, milliseconds time) {
    const Clock::time_point started = Clock::now();
    const double searched_ms = state.processor_ms;
    Search search{.result = {isolator_.run(std::to_string(time.count()),
                                           {.name_frames = false, .checks_exit = false})}};
    search.result.failures = take_failures(search.result.outcome);
    if (search.result.failures.empty()) {
      if (search.result.outcome.status != Status::skipped) return Next::worker;
      skip(search.result.outcome.skip_reason);
      return Next::nothing;
    }
    if (conclude_if_blameless(search, plan_)) return Next::nothing;

    search.progress = {.source = CaseSource::generated, .cases = order_.cases + state.passed};
    search.draws = state.tape.copy();
    TurnAccount account = account_of(state);
    account.is_shrinking = !known_.has(search.result.failures.front());
    if (account.is_shrinking) write_account(order_file_, account);
    const std::string remark = fmt::format("Found by fuzzing, after {:.3f} s of processor time.\n",
                                           (order_.processor_ms + state.processor_ms) / 1000);
    if (triage_.report_found(std::move(search), state.slowest_case_ms, remark)) return Next::turn;
    const double lost_ms =
        milliseconds_in(Clock::now() - started) - (state.processor_ms - searched_ms);
    state.blame(static_cast<std::uint64_t>(std::clamp(lost_ms, 1.0, 200.0) * blocks_per_ms));
    return Next::worker;
  }

  const Property& property_;
  std::string order_file_;
  TurnOrder order_;
  Plan plan_;
  KnownFailures known_;
  Triage triage_;
  std::function<void(std::string_view, char*)> serve_;
  Isolator isolator_;
};

bool take_turn(const Property& property) {
  const std::optional<std::string> file = os::get_variable(turn_variable);
  const Scope* const scope = Scope::current();
  if (!file || scope == nullptr) return false;
  // A property that this one's cases run, in this process or another, runs as usual.
  TurnOrder order = read_order(*file);
  if (scope->is_in_case() || require_suite("assay fuzz").id != order.suite) return false;
  Turn(property, *file, std::move(order)).take();
  return true;
}

}  // namespace

/// `assay fuzz` has the linker keep this.
extern "C" const bool assay_fuzzer = (property_fuzzer = take_turn, true);

}  // namespace assay::detail
