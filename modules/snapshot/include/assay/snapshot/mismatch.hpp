// How a snapshot differs from the value that a test saw, in words and as a diff.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

struct Mismatch {
  /// Such as "only in line ends (CRLF in the snapshot, LF in the value)". Empty unless all that
  /// differs is what editors and git change unasked.
  std::string only;
  std::string advice;  ///< How to mend what `only` names.
  std::string diff;    ///< Empty when `only` says it all.
};

/// A snapshot that is missing is shown as all new.
Mismatch describe_mismatch(std::optional<std::string_view> expected, std::string_view actual);

/// The failure of a check, yet without its place. `file` is empty for an inline snapshot.
Failure mismatch_failure(const std::string& file, const std::optional<std::string>& expected,
                         std::string_view actual);

/// How every message ends the line that tells the user to update.
inline constexpr std::string_view update_advice = ", build update-snapshots or review-snapshots.";
/// Takes those lines out, for a test that no update can mend.
void drop_update_advice(Failure& failure);

/// `text` as a failure carries it: valid UTF-8, and cut if it is long.
std::string excerpt(std::string_view text);

}  // namespace assay::detail
