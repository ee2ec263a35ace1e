// A small file in the build folder that is written for each run of each test. It is changed in
// place: making, renaming and deleting files costs a file system many times as much.
#pragma once

#include <string>
#include <string_view>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

class ReusedFile {
 public:
  /// Makes it, and its folder, where they are missing.
  explicit ReusedFile(std::string path);

  /// Replaces its text, perhaps with spaces before the line end that `line` must finish with.
  /// Writers take turns. A reader, or a kill, may meet a mixture of this text and the last.
  void write(std::string line);

 private:
  void open_file();

  std::string path_;
  Descriptor file_;
};

}  // namespace assay::detail::os
