#include "assay/supervisor/seed.hpp"

#include <chrono>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail {

std::optional<std::uint64_t> given_seed(const std::optional<std::string>& variable) {
  if (!variable || variable->empty()) return std::nullopt;
  const auto seed = parse_unsigned(trim(*variable));
  if (!seed) throw error("ASSAY_SEED is '{}', not a number from 0 to 2^64 - 1", *variable);
  return seed;
}

std::uint64_t pick_seed() {
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return stable_hash(fmt::format("{} {}", now, os::process_id())) % 1'000'000'000;
}

}  // namespace assay::detail
