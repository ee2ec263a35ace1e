#pragma once

namespace assay::detail {

/// Connects Assay to this program's GoogleTest. Calling it again does nothing.
bool install_gtest();

}  // namespace assay::detail
