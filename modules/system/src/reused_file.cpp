#include "assay/system/reused_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "assay/system/files.hpp"

namespace assay::detail::os {

ReusedFile::ReusedFile(std::string path)
    : path_(std::move(path)),
      aside_(path_ + "~"),
      file_(open(path_.c_str(), O_WRONLY | O_NOFOLLOW | O_CLOEXEC)) {
  if (!file_ && errno == ENOENT) return;
  // Of two processes that opened it, only one can rename it.
  if (file_ && rename(path_.c_str(), aside_.c_str()) == 0) return;
  file_.close();
  remove_file(path_);
}

void ReusedFile::publish(std::string_view bytes) {
  const Descriptor file = std::move(file_);
  if (file && write_all(file.get(), bytes) &&
      ftruncate(file.get(), static_cast<off_t>(bytes.size())) == 0 &&
      rename(aside_.c_str(), path_.c_str()) == 0) {
    return;
  }
  publish_file(path_, bytes);
}

}  // namespace assay::detail::os
