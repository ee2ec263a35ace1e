// How a scripted fake fails its test: at the user's line, for a step that was left unused or a call
// that was not foreseen.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "assay/base/function_ref.hpp"
#include "assay/trial/body.hpp"

namespace assay::detail {

/// A scripted delay is cut to this, since a longer one could overflow the clock.
inline constexpr std::chrono::milliseconds longest_delay = std::chrono::hours(24 * 365);

void fail_unforeseen(Position position, const std::string& message);
/// Says nothing in a test that was skipped, which had no reason to reach the end of its script.
void fail_unused(Position position, const std::string& message);
/// Runs a fake's last check from its destructor: exempt from fault budgets, and never throwing.
void check_script(FunctionRef<void()> check) noexcept;

/// Bytes for a message: quoted, with escapes, and cut when long.
std::string show_bytes(std::string_view bytes);
/// Throws Error, starting with `what`, when `text` has a NUL, where the system would cut it short.
void check_no_nul(std::string_view what, std::string_view text);

}  // namespace assay::detail
