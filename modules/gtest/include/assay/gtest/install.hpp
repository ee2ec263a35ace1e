// Assay's libraries know no GoogleTest until this hands them one.
#pragma once

namespace assay::detail {

/// Connects Assay to this program's GoogleTest. Calling it again does nothing.
bool install_gtest();

}  // namespace assay::detail
