// A disk that a test can really fill.
#pragma once

#include <cstddef>
#include <string>

namespace assay::samples {

/// A real file system of a few megabytes, in a mount namespace that only this process and its
/// descendants see. It needs no privileges, but a system may forbid it; `problem` then says why.
class SmallDisk {
 public:
  /// Mounts it on `folder`, and moves `also` onto it: a copy there takes that folder's place.
  SmallDisk(std::string folder, std::string also);
  ~SmallDisk();
  SmallDisk(const SmallDisk&) = delete;
  SmallDisk& operator=(const SmallDisk&) = delete;

  const std::string& problem() const { return problem_; }

  /// Uses up all but so many pages, or all but so many files and folders.
  void leave_pages(std::size_t count) const;
  void leave_entries(std::size_t count) const;
  void make_room() const;

 private:
  std::string filler() const { return folder_ + "/filler"; }

  std::string folder_;
  std::string also_;
  std::string problem_;
};

}  // namespace assay::samples
