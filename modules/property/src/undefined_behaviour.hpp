// Unlike the other sanitizers, UBSan by default reports and carries on. Its report must still fail
// a case, or the input that caused it would be lost among the passing ones.
#pragma once

namespace assay::detail {

void forget_undefined_behaviour();
/// Fails the innermost scope with UBSan's first report since then, if there is one.
void fail_for_undefined_behaviour();

}  // namespace assay::detail
