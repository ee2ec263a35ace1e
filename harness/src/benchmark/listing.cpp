#include "listing.hpp"

#include <algorithm>

#include "assay/base/text.hpp"

namespace assay::detail {
namespace {

/// A banner may have a time or a process id in it, which differs from run to run.
std::string without_numbers(std::string_view line) {
  std::string kept;
  for (const char c : line) {
    const bool is_digit = c >= '0' && c <= '9';
    if (!is_digit || !kept.ends_with('0')) kept += is_digit ? '0' : c;
  }
  return kept;
}

}  // namespace

std::vector<std::string> benchmark_names(std::string_view listing, os::Spawn how) {
  how.arguments.emplace_back("--benchmark_filter=^$");
  const std::string banner = os::run_capturing(std::move(how)).output;
  // What both runs start with need not end in a newline.
  const bool is_all_before = !banner.empty() && listing.starts_with(banner);
  std::vector<std::string_view> names = lines(listing.substr(is_all_before ? banner.size() : 0));
  for (const std::string_view line : lines(is_all_before ? "" : std::string_view(banner))) {
    auto same = std::ranges::find(names, line);
    if (same == names.end())
      same = std::ranges::find(names, without_numbers(line), without_numbers);
    if (same != names.end()) names.erase(same);
  }
  std::erase(names, "");
  return {names.begin(), names.end()};
}

}  // namespace assay::detail
