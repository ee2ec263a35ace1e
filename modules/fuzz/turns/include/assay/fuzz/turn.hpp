// `assay fuzz` shares its time out in turns. A turn is one run of a property's test in the
// instrumented build, which finds its order in a file and leaves its account beside that. Failures
// reach the harness as any test's do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace assay::detail {

class Archive;

/// Holds the path of the order.
inline constexpr const char* turn_variable = "ASSAY_FUZZ_TURN";

struct TurnOrder {
  std::string suite = {};  ///< Its id.
  /// What the turns of this property share during one run.
  std::string shared_folder = {};
  std::string corpus_folder = {};   ///< Holds a folder for each module.
  std::string regression_dir = {};  ///< That of the user's own build.
  /// The first turn also runs the examples and the regressions.
  bool is_first = false;
  bool reads_seeds = false;  ///< Until one turn has got through them.
  std::uint64_t seed = 0;
  std::int64_t search_ms = 0;
  std::int64_t shrink_ms = 0;
  std::int64_t heap_bytes = 0;  ///< How much one case may allocate.
  // Of the earlier turns.
  std::int64_t cases = 0;
  double processor_ms = 0;
  double slowest_case_ms = 0;
};

/// How a turn is going. It is written again several times a second.
struct TurnAccount {
  std::int64_t cases = 0;
  std::int64_t discarded = 0;
  std::int64_t edges = 0;  ///< That the corpus covers.
  std::int64_t gains = 0;  ///< New edges and higher scores.
  std::int64_t inputs = 0;
  double processor_ms = 0;  ///< Of the search alone.
  double slowest_case_ms = 0;
  bool has_read_seeds = false;
  bool is_shrinking = false;
  /// It has ended as planned, so another can follow even if it has reported a failure.
  bool is_whole = false;
  std::string notices = {};
};

void write_order(const std::string& file, const TurnOrder& order);
TurnOrder read_order(const std::string& file);
/// `file` is the order's.
void write_account(const std::string& file, const TurnAccount& account);
std::optional<TurnAccount> read_account(const std::string& file);

void fields(Archive& archive, TurnOrder& order);
void fields(Archive& archive, TurnAccount& account);

}  // namespace assay::detail
