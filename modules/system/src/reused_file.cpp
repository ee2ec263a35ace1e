#include "assay/system/reused_file.hpp"

#include <algorithm>
#include <cerrno>

#include "assay/system/files.hpp"
#include "file_calls.hpp"

namespace assay::detail::os {

ReusedFile::ReusedFile(std::string path) : path_(std::move(path)) { open_file(); }

void ReusedFile::open_file() {
  const auto attempt = [&] {
    file_ = os::open_file(path_, Opening::keep_or_make);
    return static_cast<bool>(file_);
  };
  if (attempt()) return;
  if (errno == ENOENT) {
    make_folders(parent_path(path_));
  } else if (errno == EACCES) {
    unlink_file(path_);  // Another user's, in a folder that both may write.
  }
  if (!attempt()) throw_errno("write", path_);
}

void ReusedFile::write(std::string line) {
  EntryStatus status;
  const auto lock = [&] {
    lock_file(file_.get());
    status = status_of(file_.get()).value_or(EntryStatus());
  };
  lock();
  if (status.names == 0) {
    open_file();
    lock();
  }
  // Cutting a file short is slow too, so a little is filled up instead.
  constexpr std::size_t most_filled = 512;
  const auto old_size = static_cast<std::size_t>(status.size);
  const std::size_t excess = old_size - std::min(old_size, line.size());
  if (excess <= most_filled) line.insert(line.size() - 1, excess, ' ');
  const bool written = rewind_file(file_.get()) && write_all(file_.get(), line) &&
                       (excess <= most_filled || cut_file(file_.get(), line.size()));
  const int reason = errno;
  unlock_file(file_.get());
  errno = reason;
  if (!written) throw_errno("write", path_);
}

}  // namespace assay::detail::os
