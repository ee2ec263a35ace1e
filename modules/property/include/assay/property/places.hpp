// What `assay fuzz` needs of an ordinary build: where it defines its properties, so that a listing
// can tell them without running any, and whether a regression fails there.
#pragma once

namespace assay::detail {

/// Names one regression, as reports do. The property that has it then runs that case alone.
inline constexpr const char* replay_variable = "ASSAY_FUZZ_REPLAY";

/// `file` must last as long as the program. Returns true.
bool note_property_at(const char* file, int line);
bool is_property_at(const char* file, int line);

}  // namespace assay::detail
