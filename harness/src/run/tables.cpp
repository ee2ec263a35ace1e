#include "tables.hpp"

#include "assay/outcome/combine.hpp"
#include "assay/supervisor/ctest_entry.hpp"

namespace assay::detail {

void OpenTables::open(std::size_t test, Assignment assignment, RunResult announced) {
  const std::size_t count = announced.rows.size();
  tables_.emplace(test, Table{std::move(assignment), std::move(announced),
                              std::vector<std::optional<Outcome>>(count), count});
}

Assignment OpenTables::assignment_for(std::size_t test, std::size_t row) const {
  const Table& table = tables_.at(test);
  return row_assignment(table.assignment, table.announced, row);
}

bool OpenTables::add_row(std::size_t test, std::size_t row, RunResult result) {
  Table& table = tables_.at(test);
  table.announced.seen.add(result.seen);
  table.rows[row] = std::move(result.outcome);
  return --table.left == 0;
}

Outcome OpenTables::close(std::size_t test, const Suite& suite) {
  Table table = std::move(tables_.extract(test).mapped());
  std::vector<Outcome> rows;
  for (std::optional<Outcome>& row : table.rows) {
    if (row) rows.push_back(std::move(*row));
  }
  Outcome& outcome = table.announced.outcome;
  outcome = with_rows(std::move(outcome), std::move(rows), table.rows.size());
  finish_table(table.announced, suite, table.assignment);
  return std::move(outcome);
}

std::optional<std::size_t> OpenTables::first() const {
  return tables_.empty() ? std::nullopt : std::optional(tables_.begin()->first);
}

}  // namespace assay::detail
