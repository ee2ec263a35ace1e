// Runs the body of a property once, in a scope of its own.
#pragma once

#include <chrono>

#include "assay/outcome/outcome.hpp"
#include "assay/property/check.hpp"
#include "assay/system/throw_site.hpp"

namespace assay::detail {

/// A case that has `stopped` has failed or skipped.
enum class CaseEnd { passed, discarded, stopped };

/// `thrown` gets the place of an exception that leaves the body. A `limit` of zero is none.
CaseEnd run_one_case(const Property& property, Draws& draws, std::size_t example,
                     os::ThrowSite& thrown, std::chrono::milliseconds limit);

/// Gives the first of `failures` that is an exception the stack of its throw.
void add_throw_site(std::vector<Failure>& failures, const os::ThrowSite& thrown);

}  // namespace assay::detail
