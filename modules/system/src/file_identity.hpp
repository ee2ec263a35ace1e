// What a file is beside its bytes: owner, mode, ACL, extended attributes and further names. A new
// file can take an old one's place only if it can take all of that.
#pragma once

#include <sys/stat.h>

#include <string>
#include <string_view>

namespace assay::detail::os {

/// Makes the open `file` like the one at `path`, whose status is `old`. False when it cannot be.
bool take_identity(int file, const std::string& path, const struct stat& old);

/// Changes the bytes of the very file. A full disk or a signal leaves it old or new. For SIGKILL or
/// a power cut, the old bytes are in `<path>.assay-old` until the new ones are on the disk.
void rewrite_in_place(const std::string& path, std::string_view bytes);

}  // namespace assay::detail::os
