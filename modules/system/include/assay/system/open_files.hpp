// Files that this process has open or mapped, whether or not they have a name. Only the fault hooks
// lead here, so other systems than Linux find none.
#pragma once

#include <cstddef>
#include <string>

namespace assay::detail::os {

/// Up to `size` bytes from `offset` of the file, even one that `descriptor` may only write.
std::string read_open_file(int descriptor, std::size_t offset, std::size_t size);

/// The path of the file that is mapped at `address`, or nothing.
std::string file_mapped_at(const void* address);

}  // namespace assay::detail::os
