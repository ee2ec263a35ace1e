// What coverage tools and sanitizers do at exit, for a process that ends with no exit handlers.
// Each does nothing in a program that was built without its tool.
#pragma once

namespace assay::detail::os {

void write_coverage();
bool writes_llvm_profile();
/// Prints LeakSanitizer's report, if there is anything to report.
bool has_leaks();

}  // namespace assay::detail::os
