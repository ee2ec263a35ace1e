#pragma once

#include <string>
#include <string_view>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

/// A file in the build folder that is gone from now until it is published again. It is only set
/// aside meanwhile: making and deleting files costs a file system far more than renaming them.
class ReusedFile {
 public:
  explicit ReusedFile(std::string path);

  /// As `publish_file`.
  void publish(std::string_view bytes);

 private:
  std::string path_;
  std::string aside_;
  Descriptor file_;
};

}  // namespace assay::detail::os
