// Subtests and table rows.
#include <algorithm>
#include <set>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/levels.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/inheritance.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/rows.hpp"
#include "assay/trial/runner.hpp"
#include "running.hpp"
#include "turn.hpp"
#include "understudy.hpp"

namespace assay::detail {
namespace {

/// Tells a threadsafe death test, which starts the executable again, which row it is in.
constexpr const char* row_variable = "ASSAY_ROW";

struct SubtestNames {
  std::set<std::string> used;
};

Failure misuse(std::string message, Position position) {
  return {.message = std::move(message), .file = position.file, .line = position.line};
}

/// Whether --run lets the child `name` of the running test or subtest run.
bool is_selected(std::string_view name) {
  const auto& levels = running().levels;
  return levels.empty() || level_pattern(levels.front()).matches(name);
}

/// While one lives, the test is one level further down.
class Descent {
 public:
  explicit Descent(const std::string& step)
      : levels_(running().levels), path_(running().subtest_path) {
    if (!levels_.empty()) running().levels.erase(running().levels.begin());
    running().subtest_path += step;
  }
  ~Descent() {
    running().levels = std::move(levels_);
    running().subtest_path = std::move(path_);
  }
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;

 private:
  std::vector<std::string> levels_;
  std::string path_;
};

std::string subtest_problem(Scope* parent, const std::string& name) {
  if (name.empty()) return "needs a name";
  if (name.find('/') != std::string::npos) return "has a '/' in its name, which separates levels";
  if (static_cast<std::size_t>(std::ranges::count(running().subtest_path, '/')) >=
      deepest_subtest) {
    return fmt::format("is nested more than {} deep", deepest_subtest);
  }
  const std::scoped_lock lock(running().mutex);
  return parent->state<SubtestNames>().used.insert(name).second ? ""
                                                                : "has the name of an earlier one";
}

/// The rows that are to run. Nothing, with the test failed or skipped, when there are none.
std::vector<RowChoice> choose_rows(const Table& table) {
  std::vector<RowChoice> chosen;
  std::set<std::string> names;
  for (std::size_t i = 0; i < table.size; ++i) {
    std::string name = table.name(i);
    if (!names.insert(name).second) {
      fail(misuse(fmt::format("two rows are named \"{}\"", name), table.position));
      return {};
    }
    if (is_selected(name) && TestRunner::current().choose_row(i, name)) {
      chosen.push_back({i, std::move(name)});
    }
  }
  if (table.size == 0) {
    fail(misuse("the table has no rows", table.position));
  } else if (chosen.empty()) {
    skip("no row was selected");
  }
  return chosen;
}

std::string row_name(const RowChoice& row) {
  return fmt::format("{}[{}]", running().test.name, row.name);
}

void run_row_body(const Table& table, const RowChoice& row) {
  const Descent descent("");
  os::set_variable(row_variable, std::to_string(row.index));
  note(fmt::format("row {}: {}", row.name, table.show(row.index)));
  table.run(row.index);
}

/// The supervisor starts the test once to hear of its rows, and then once for each.
bool run_supervised_rows(const Table& table, Link& link) {
  const bool shared = link.become_warm_parent(
      WarmPoint::after_table, [] { return running().framework->obstacle_to_sharing(); });
  if (shared) {
    announce_start();
    running().limits->push(Clock::now());
  }
  const std::optional<RowChoice>& row = link.request().row;
  if (!row) {
    emit(Event::rows, to_binary(choose_rows(table)));
  } else if (row->index >= table.size || table.name(row->index) != row->name) {
    fail(misuse(fmt::format("the row \"{}\" was announced and never ran: the table is not the same "
                            "each time it is made",
                            row->name),
                table.position));
  } else {
    Scope scope(Scope::Kind::row, row_name(*row), row->index);
    guard([&] { run_row_body(table, *row); });
    scope.end();
  }
  return shared;
}

void run_rows_here(const Table& table) {
  const std::vector<RowChoice> rows = choose_rows(table);
  bool all_skipped = !rows.empty();
  for (const RowChoice& row : rows) {
    const Place place{row_name(row), running().test.file, running().test.line};
    const auto body = [&] {
      run_scope(Scope::Kind::row, place.name, row.index, [&] {
        enter_working_folder(*Scope::current());
        run_row_body(table, row);
      });
    };
    const Outcome outcome =
        can_isolate() ? collect_in_child(place, body, {}) : collect(place, body);
    all_skipped = all_skipped && outcome.status == Status::skipped;
    present(outcome);
  }
  if (all_skipped) skip("every row was skipped");
}

}  // namespace

bool run_rows(const Table& table) {
  if (Scope::current() == nullptr) {
    // GoogleTest tells its listeners nothing in a death test's process.
    const std::size_t row = parse_unsigned(os::get_variable(row_variable).value_or("")).value_or(0);
    if (row < table.size) table.run(row);
  } else if (Link* link = Link::current()) {
    return run_supervised_rows(table, *link);
  } else {
    run_rows_here(table);
  }
  return false;
}

}  // namespace assay::detail

bool assay::subtest(const std::string& name, detail::FunctionRef<void()> body, Position position) {
  using namespace detail;
  std::optional<OwnWork> exempt(std::in_place);
  const SubtestTurn turn;
  Scope* parent = Scope::current();
  if (parent == nullptr) {
    // Outside any test, as in a death test's process, which must get as far as its statement.
    exempt.reset();
    body();
    return true;
  }
  if (const std::string problem = subtest_problem(parent, name); !problem.empty()) {
    fail(misuse(fmt::format("the subtest \"{}\" {}", name, problem), position));
    return false;
  }
  if (!is_selected(name)) return true;

  const Descent descent("/" + name);
  const Place place{name, locate_source(position.file), position.line};
  const std::string full_name = parent->name() + "/" + name;
  const auto run = [&] {
    return run_scope(Scope::Kind::subtest, full_name, 0, [&] {
      exempt.reset();
      guard(body);
      exempt.emplace();
      turn.wait_for_inner();
    });
  };
  if (!is_supervised()) {
    const Place whole{full_name, place.file, place.line};
    // An understudy would be late in letting go of a pipe or a socket that the subtest closes.
    const Outcome outcome = os::has_own_connections()
                                ? collect(whole, run)
                                : collect_with_understudy(whole, run, current_deadline());
    present(outcome);
    return outcome.status != Status::failed;
  }

  bool passed = false;
  emit(Event::enter, to_binary(place));
  if (std::ranges::count(running().omitted, running().subtest_path) == 0) {
    const LimitLevel own_limit;
    passed = run();
  }
  emit(Event::leave);
  if (Framework* framework = running().framework; !passed && framework != nullptr) {
    framework->fail_unrecorded(misuse(fmt::format("the subtest \"{}\" failed", name), position));
  }
  return passed;
}
