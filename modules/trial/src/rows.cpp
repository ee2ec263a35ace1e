// The rows of a TEST_EACH. Under a supervisor each is a run of the test of its own. The bare binary
// isolates each.
#include "assay/trial/rows.hpp"

#include <set>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/system/environment.hpp"
#include "assay/trial/context.hpp"
#include "parts.hpp"
#include "start.hpp"

namespace assay::detail {
namespace {

/// Tells a threadsafe death test, which starts the executable again, which row it is in.
constexpr const char* row_variable = "ASSAY_ROW";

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
  if (row.index >= table.size || table.name(row.index) != row.name) {
    return fail(misuse(fmt::format("the row \"{}\" was announced and never ran: the table is not "
                                   "the same each time it is made",
                                   row.name),
                       table.position));
  }
  const EnteredPart entered = EnteredPart::level("");
  os::set_variable(row_variable, std::to_string(row.index));
  note(fmt::format("row {}: {}", row.name, table.show(row.index)));
  table.run(row.index);
}

/// The supervisor starts the test once to hear of its rows, and then once for each.
bool run_supervised_rows(const Table& table, Link& link) {
  const bool shared = become_parent_of_rows();
  if (shared) {
    announce_start();
    running().limits->push(Clock::now());
  }
  if (const std::optional<RowChoice>& row = link.request().row) {
    Scope scope(Scope::Kind::row, row_name(*row), row->index);
    guard([&] { run_row_body(table, *row); });
    scope.end();
  } else {
    emit(Event::rows, to_binary(choose_rows(table)));
  }
  return shared;
}

void isolate_rows(const Table& table) {
  const auto serve = [&](std::string_view input, char* /*slate*/) {
    const auto row = from_binary<RowChoice>(input);
    run_scope(Scope::Kind::row, row_name(row), row.index, [&] {
      if (!is_on_errand()) enter_working_folder(*Scope::current());
      run_row_body(table, row);
    });
  };
  Isolator isolator(serve, 0, Isolator::LastResort::this_process);
  if (is_on_errand()) return;
  const std::vector<RowChoice> rows = choose_rows(table);
  bool all_skipped = !rows.empty();
  for (const RowChoice& row : rows) {
    const Outcome outcome = isolator.run(to_binary(row), {.name = row_name(row)});
    all_skipped = all_skipped && outcome.status == Status::skipped;
    present(outcome);
  }
  if (all_skipped) skip("every row was skipped");
}

}  // namespace

void before_table() { watch_for_table(os::Harmless::memory_and_reading); }

void run_row_with_fixture(FunctionRef<void()> set_up, FunctionRef<void()> body,
                          FunctionRef<void()> tear_down) {
  guard(set_up);
  if (!Scope::current()->failed() && !Scope::current()->skipped()) guard(body);
  tear_down();
}

bool run_rows(const Table& table) {
  join_running_test();
  Link* const link = Link::current();
  const bool is_row_a_piece = !running().pieces.empty() && !running().is_for_row;
  if (is_row_a_piece || (link == nullptr && !is_on_errand())) {
    isolate_rows(table);
  } else if (link != nullptr) {
    return run_supervised_rows(table, *link);
  } else {
    // This is a death test's process.
    const std::size_t row = parse_unsigned(os::get_variable(row_variable).value_or("")).value_or(0);
    if (row >= table.size) return false;
    const Scope scope(Scope::Kind::row, row_name({row, table.name(row)}), row);
    run_row_body(table, {row, table.name(row)});
  }
  return false;
}

}  // namespace assay::detail
