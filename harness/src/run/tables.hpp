// The tests whose rows are running. A table's first run only announces its rows. Each row is then
// work of its own, and the table has its verdict when all have ended.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "assay/supervisor/assignment.hpp"

namespace assay::detail {

/// A test is known by its index in the run.
class OpenTables {
 public:
  void open(std::size_t test, Assignment assignment, RunResult announced);
  Assignment assignment_for(std::size_t test, std::size_t row) const;
  /// True for the table's last row to end.
  bool add_row(std::size_t test, std::size_t row, RunResult result);
  /// Saves the table's outcome, from the rows that have ended.
  Outcome close(std::size_t test, const Suite& suite);
  std::optional<std::size_t> first() const;

 private:
  struct Table {
    Assignment assignment;
    RunResult announced;
    std::vector<std::optional<Outcome>> rows;
    std::size_t left;
  };
  std::map<std::size_t, Table> tables_;
};

}  // namespace assay::detail
