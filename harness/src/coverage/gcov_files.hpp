// The two files that gcov keeps for an object: the compiler's notes (.gcno), and a run's counts
// (.gcda). gcov and llvm-cov give the totals, but a call of theirs for each test would take longer
// than the tests. So Assay reads each test's counts, to learn which blocks it ran, and adds them
// up.
//
// The format is that of GCC from 4.8 on, which Clang writes too, in this machine's byte order.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

struct FunctionNotes {
  struct Arc {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    bool is_counted = false;  ///< The others form a tree, and follow from these.
  };
  struct Line {
    std::uint32_t block = 0;
    std::size_t file = 0;
    int number = 0;
  };

  std::size_t blocks = 0;
  std::vector<Arc> arcs = {};
  std::vector<Line> lines = {};

  /// For each block, whether it ran. None has if `counts` are not this function's.
  std::vector<bool> blocks_run(const std::vector<std::int64_t>& counts) const;
};

struct ObjectNotes {
  std::uint32_t stamp = 0;
  std::vector<std::string> files = {};  ///< As the compiler named them.
  std::map<std::uint32_t, FunctionNotes> functions = {};
};
/// Throws Error.
ObjectNotes parse_notes(std::string_view bytes);

struct ObjectCounts {
  struct Function {
    std::string identity = {};
    std::vector<std::int64_t> counts = {};
  };

  std::uint32_t stamp = 0;
  std::string header = {};
  std::map<std::uint32_t, Function> functions = {};

  void add(const ObjectCounts& more);
  std::string to_bytes() const;
};
/// Nothing for a file that is cut short, as when its writer was killed.
std::optional<ObjectCounts> parse_counts(std::string_view bytes);

}  // namespace assay::detail
