// One outcome from the runs of a test under --repeat, --until-fail or --copies.
#pragma once

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

/// Counts a run, and its failure among those like it. Two failures are alike when they differ only
/// in numbers, such as a count or an address, or in the input of a property.
void count_run(RepeatRecord& repeats, const Outcome& run);

/// Makes `kept` the first run that failed, or else the last, with the others as its attempts.
void add_run(Outcome& kept, Outcome run, bool keeps_passes);

}  // namespace assay::detail
