// Failures that share a FailureKind with others, and that code must still tell apart. The kinds are
// a stored format, so each of these is known by its first words, which only this file spells.
#pragma once

#include <string>
#include <string_view>

#include "assay/outcome/outcome.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {

inline constexpr std::string_view crash_words = "crashed with ";
inline constexpr std::string_view interruption_words = "interrupted";

inline Failure crash_failure(const os::ExitStatus& status) {
  return {FailureKind::crash, std::string(crash_words) + status.describe()};
}

/// As against the crash of a program that the test started, or one that a sanitizer has caught.
inline bool is_own_crash(const Failure& failure) {
  return failure.kind == FailureKind::crash && failure.message.starts_with(crash_words);
}

/// `signal` is 0 where it is not known.
inline Failure interruption(int signal = 0) {
  const std::string cause = signal != 0 ? " by " + os::ExitStatus{.signal = signal}.describe() : "";
  return {FailureKind::error, std::string(interruption_words) + cause};
}

inline bool is_interruption(const Failure& failure) {
  return failure.kind == FailureKind::error && failure.message.starts_with(interruption_words);
}

}  // namespace assay::detail
