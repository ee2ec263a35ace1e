#include "assay/trial/scratch.hpp"

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"

namespace assay {

Scratch::Scratch()
    : folder_(std::make_unique<detail::os::TemporaryFolder>(
          detail::os::temporary_root(),
          detail::os::RemovalBudget{.entries = 100'000, .depth = 64})),
      path_(folder_->path()) {}

Scratch::~Scratch() = default;
Scratch::Scratch(Scratch&&) noexcept = default;
Scratch& Scratch::operator=(Scratch&&) noexcept = default;

std::filesystem::path Scratch::file(const std::filesystem::path& name) const {
  std::filesystem::path path = (path_ / name).lexically_normal();
  if (name.is_absolute() ||
      !detail::os::real_path(path).starts_with(detail::os::real_path(path_) + "/")) {
    throw detail::error("'{}' does not name something inside the folder {}", name.string(),
                        path_.string());
  }
  return path;
}

void Scratch::cleanup() {
  if (folder_) folder_->remove();
}

}  // namespace assay
