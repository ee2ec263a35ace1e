// To show that a pack needs neither the source nor the build, they are taken away while it runs.
#pragma once

#include <filesystem>
#include <string>

namespace assay::samples {

/// While it lives, a folder is not at its path. Whatever is put there meanwhile is removed.
class Hidden {
 public:
  explicit Hidden(std::string folder) : path_(std::move(folder)) {
    std::filesystem::rename(path_, path_ + ".hidden");
  }
  ~Hidden() {
    std::filesystem::remove_all(path_);
    std::filesystem::rename(path_ + ".hidden", path_);
  }
  Hidden(const Hidden&) = delete;
  Hidden& operator=(const Hidden&) = delete;

 private:
  std::string path_;
};

}  // namespace assay::samples
