#include "sameness.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/stack.hpp"

namespace assay::detail {
namespace {

/// The signal, the exit status or what a sanitizer found, without addresses and sizes.
std::string_view cause_of(const Failure& failure) {
  const std::string_view message = failure.message;
  if (failure.kind == FailureKind::exit) return message.substr(0, message.find(':'));
  if (failure.kind != FailureKind::crash && failure.kind != FailureKind::sanitizer) return {};
  const std::size_t colon = message.find(": ");
  return colon == std::string_view::npos ? message
                                         : message.substr(0, message.find(' ', colon + 2));
}

/// Enough frames to settle the place without naming any, but none of the engine's that differ.
std::span<const std::string> innermost(const std::vector<std::string>& stack) {
  return {stack.data(), std::min<std::size_t>(stack.size(), 12)};
}

/// A stack overflows at any point of the cycle of calls that fills it.
bool fill_one_cycle(const std::vector<std::string>& one, const std::vector<std::string>& other) {
  constexpr std::ptrdiff_t outermost = 48;
  if (std::ssize(one) < outermost || std::ssize(other) < outermost) return false;
  const std::set<std::string> cycle(one.end() - outermost, one.end());
  return std::ssize(cycle) <= outermost / 3 &&
         cycle == std::set<std::string>(other.end() - outermost, other.end());
}

}  // namespace

bool SameFailure::matches(const Failure& other) {
  if (other.kind != original_.kind) return false;
  // A hang is stopped wherever in its loop it happens to be.
  if (other.kind == FailureKind::timeout) return true;
  if (other.file != original_.file || other.line != original_.line ||
      cause_of(other) != cause_of(original_)) {
    return false;
  }
  return std::ranges::equal(innermost(other.stack), innermost(original_.stack)) ||
         fill_one_cycle(other.stack, original_.stack) ||
         place_in(other.stack) == place_in(original_.stack);
}

std::string SameFailure::place_in(const std::vector<std::string>& stack) {
  for (const std::string& frame : stack) {
    if (const std::string& place = place_of(frame); !place.empty()) return place;
  }
  return {};
}

const std::string& SameFailure::place_of(const std::string& frame) {
  const auto [found, is_new] = places_.try_emplace(frame);
  if (!is_new) return found->second;

  Failure named;
  add_stack(named, frame);
  if (!named.file.empty()) {
    found->second = fmt::format("{}:{}", named.file, named.line);
  } else if (!named.stack.empty()) {
    // With no debug information the address must do, unless it is in the standard library.
    const std::string_view function = named.stack.back();
    const std::string_view name = function.substr(0, function.find_first_of("<("));
    if (name.find("std::") == std::string_view::npos && !name.starts_with('_')) {
      found->second = frame;
    }
  }
  return found->second;
}

}  // namespace assay::detail
