// An outcome holds a page or two of each diff, which suits a terminal. The HTML page has room for
// all of it, so there the diffs of snapshots are made again.
#pragma once

#include <cstddef>

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

/// Leaves in `outcome.snapshots` only the values whose file is not at hand, as in another
/// checkout. `budget` is the bytes that may still be added to the page.
void make_diffs_whole(Outcome& outcome, const std::string& test_file, std::size_t& budget);

}  // namespace assay::detail
