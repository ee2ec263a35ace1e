// The beginning and the end of a test.
#include <cstdio>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/supervisor/levels.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "assay/trial/isolation.hpp"
#include "running.hpp"
#include "sanitizers.hpp"

namespace assay::detail {
namespace {

struct BegunTest {
  explicit BegunTest(const std::string& name) : scope(Scope::Kind::test, name) {}
  /// On an errand the framework's test passes, so that the exit status tells of the exit alone.
  std::shared_ptr<void> intercepted = is_on_errand() ? running().framework->intercept() : nullptr;
  LimitLevel limit;
  Scope scope;
};
BegunTest* begun_test = nullptr;

struct EnteredFolder {
  std::string previous = os::current_folder();
  std::optional<WorkingFolder> own;
};

void follow(const Request& request) {
  Running& state = running();
  state.where = {.path = "test", .levels = request.levels};
  state.pieces = request.pieces;
  state.is_for_row = request.row.has_value();
}

void fail_with_children(const Outcome& outcome) {
  for (Failure failure : outcome.failures) {
    failure.message += "\nin " + outcome.name;
    fail(failure);
  }
  for (const Outcome& child : outcome.children) fail_with_children(child);
}

void drop_failures(Outcome& outcome) {
  outcome.failures.clear();
  for (Outcome& child : outcome.children) drop_failures(child);
}

void print_what_was_kept() {
  Outcome kept;
  for (auto& [id, text] : running().unshown_notes) kept.notes.push_back(std::move(text));
  std::string text = describe_details(kept);
  if (running().used_seed)
    text += fmt::format("seed: {} (set ASSAY_SEED to use it again)\n", run_seed());
  std::fputs(text.c_str(), stdout);
}

}  // namespace

void announce_start() {
  Running& state = running();
  if (const Link* link = Link::current()) {
    state.limits.emplace(link->requested_at(), std::chrono::milliseconds(link->request().limit_ms));
    follow(link->request());
    // Whoever asked for a warm parent has the test's place from its listing.
    const bool is_known = link->request().warm_point != WarmPoint::none;
    emit(Event::started, is_known ? "" : to_binary(state.test));
  } else {
    state.limits.emplace(Clock::now(), std::chrono::milliseconds(0));
    follow({.levels = take_debugged_levels()});
    listen_to_forks();
  }
}

void enter_working_folder(Scope& scope) {
  const Suite* suite = current_suite();
  if (suite == nullptr || (suite->kind != "integration" && !suite->working_directory.empty()))
    return;
  auto& entered = scope.state<EnteredFolder>();
  scope.at_end([&entered] { os::change_folder(entered.previous); });
  if (suite->working_directory.empty()) entered.own.emplace().fill(*suite);
  os::change_folder(entered.own ? entered.own->path() : suite->working_directory);
}

void begin_test(const Place& place) {
  const OwnWork exempt;
  running().test = place;
  // A supervisor finds the file itself, and only if it needs to.
  if (Link::current() == nullptr) running().test.file = locate_source(place.file);
  announce_start();
  begun_test = new BegunTest(place.name);
  if (Link::current() == nullptr ? !is_on_errand() : is_on_errand()) {
    guard([] { enter_working_folder(begun_test->scope); });
  }
}

void join_running_test() {
  Running& state = running();
  if (Scope::current() != nullptr || state.framework == nullptr) return;
  const auto test = state.framework->running_test();
  if (!test || !state.framework->is_in_death_test()) return;
  state.errand = Errand::on_the_way;
  begin_test(test->place);
  if (const auto request = Link::inherited_request(); request && request->test == test->name) {
    follow(*request);
    state.inherited_ends = request->ended;
  }
}

void end_test(bool erased) {
  const OwnWork exempt;
  if (begun_test == nullptr) return;
  if (erased) emit(Event::erased);
  fail_for_forks();
  begun_test->scope.end();
  fail_for_all_sanitizer_reports();
  if (!is_supervised()) {
    if (const auto due = current_deadline(); due && Clock::now() > due->at) {
      fail(timeout_failure(due->limit));
    }
    if (begun_test->scope.failed()) print_what_was_kept();
    running().unshown_notes.clear();
    running().used_seed = false;
  }
  // Removing a large temp_dir() is not the test's time.
  emit(Event::ended);
  delete std::exchange(begun_test, nullptr);
  running().limits.reset();
}

void present(const Outcome& child) {
  Outcome parent{.children = {child}};
  drop_failures(parent);
  const std::string text = child.output + describe_details(parent);
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (!child.seed.empty()) running().used_seed = true;
  fail_with_children(child);
  std::fflush(stdout);
}

int run_as_test(const Suite& suite, const std::string& name, FunctionRef<void()> body) {
  Link::attach_if_supervised();
  set_suite_file(suite.file);
  begin_test({.name = name});
  guard(body);
  begun_test->scope.end();
  const bool failed = begun_test->scope.failed();
  end_test();
  emit(Event::finished);
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace assay::detail
