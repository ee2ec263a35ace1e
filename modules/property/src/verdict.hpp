// Reports how a property's search has ended into the running test.
#pragma once

#include "investigation.hpp"

namespace assay::detail {

/// For a search in which no case failed.
void conclude(const Search& search, const Plan& plan);
/// For one that has failed. Does nothing, and returns false, if an input is to blame for that.
bool conclude_if_blameless(const Search& search, const Plan& plan);
/// Also saves `found`, if it has draws to save.
void report(Counterexample found, const Plan& plan, const Property& property);

/// Set in the build of `assay fuzz`. It returns false if the property is to run as usual.
inline bool (*property_fuzzer)(const Property& property) = nullptr;

}  // namespace assay::detail
