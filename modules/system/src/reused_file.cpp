#include "assay/system/reused_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "assay/system/files.hpp"

namespace assay::detail::os {

ReusedFile::ReusedFile(std::string path) : path_(std::move(path)) { open_file(); }

void ReusedFile::open_file() {
  const auto attempt = [&] {
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
    return static_cast<bool>(file_);
  };
  if (attempt()) return;
  if (errno == ENOENT) {
    make_folders(parent_path(path_));
  } else if (errno == EACCES) {
    unlink(path_.c_str());  // Another user's, in a folder that both may write.
  }
  if (!attempt()) throw_errno("write", path_);
}

void ReusedFile::write(std::string line) {
  struct stat status {};
  const auto lock = [&] {
    TEMP_FAILURE_RETRY(flock(file_.get(), LOCK_EX));
    fstat(file_.get(), &status);
  };
  lock();
  if (status.st_nlink == 0) {
    open_file();
    lock();
  }
  // Cutting a file short is slow too, so a little is filled up instead.
  constexpr std::size_t most_filled = 512;
  const auto old_size = static_cast<std::size_t>(status.st_size);
  const std::size_t excess = old_size - std::min(old_size, line.size());
  if (excess <= most_filled) line.insert(line.size() - 1, excess, ' ');
  const bool written =
      lseek(file_.get(), 0, SEEK_SET) == 0 && write_all(file_.get(), line) &&
      (excess <= most_filled || ftruncate(file_.get(), static_cast<off_t>(line.size())) == 0);
  const int reason = errno;
  flock(file_.get(), LOCK_UN);
  errno = reason;
  if (!written) throw_errno("write", path_);
}

}  // namespace assay::detail::os
