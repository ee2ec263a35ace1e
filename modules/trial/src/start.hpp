// A large table is made once, by a warm parent that forks for each of its rows.
#pragma once

#include "assay/system/start_watch.hpp"

namespace assay::detail {

/// Watches what runs next, if this process is asked to become such a parent.
void watch_for_table(os::Harmless harmless);
/// True in the forks of a process that has become one.
bool become_parent_of_rows();

}  // namespace assay::detail
