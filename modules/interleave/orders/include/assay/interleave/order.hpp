// One run that `assay interleave` asks of a test: its schedule, and the case if it is a property.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/interleave/schedule.hpp"
#include "ledger.hpp"

namespace assay::detail {
class Archive;
}

namespace assay::detail::interleave {

struct CaseOrder {
  /// With no `is_scripted`, these pick an example, a regression or a generated case.
  std::uint64_t seed = 0;
  std::uint64_t number = 0;

  bool is_scripted = false;
  std::optional<std::size_t> example = {};
  Trace script = {};
  bool is_attempt = false;  ///< Of the shrinker's, which has zeros after its script.
};

struct Order {
  Settings settings = {};
  std::vector<Switch> switches = {};
  std::vector<Site> racy_sites = {};
  std::optional<CaseOrder> input = {};
};

/// What a case leaves on the journal's slate, where it outlives a crash.
struct CaseRecord {
  bool has_begun;
  bool is_discarded;
  bool is_example;
  std::size_t example;
  std::size_t parts;
  std::array<char, 2048> parameters;  ///< Ended by a zero.
  Ledger ledger;
};

/// Gives a process with no supervisor, as under a debugger, the code of its schedule.
inline constexpr const char* schedule_variable = "ASSAY_SCHEDULE";

/// One word that --replay takes. It has the script, and none of what only guides a search.
std::string code_of(const Order& order);
/// Throws Error for text that `code_of` did not make.
Order order_from_code(std::string_view code);

void fields(Archive& archive, Switch& one);
void fields(Archive& archive, CaseOrder& input);
void fields(Archive& archive, Order& order);

}  // namespace assay::detail::interleave
