#include "assay/trial/context.hpp"

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/native_path.hpp"

namespace assay {

Scratch::Scratch()
    : folder_(std::make_unique<detail::os::TemporaryFolder>(
          detail::os::temporary_root(),
          detail::os::RemovalBudget{.entries = 100'000, .depth = 64})),
      path_(detail::os::to_path(folder_->path())) {}

Scratch::~Scratch() = default;
Scratch::Scratch(Scratch&&) noexcept = default;
Scratch& Scratch::operator=(Scratch&&) noexcept = default;

std::filesystem::path Scratch::file(const std::filesystem::path& name) const {
  std::filesystem::path path = (path_ / name).lexically_normal();
  using detail::os::real_path;
  using detail::os::to_text;
  if (name.has_root_path() ||
      !real_path(to_text(path)).starts_with(real_path(to_text(path_)) + "/")) {
    throw detail::error("'{}' does not name something inside the folder {}", to_text(name),
                        to_text(path_));
  }
  return path;
}

void Scratch::cleanup() {
  if (folder_) folder_->remove();
}

}  // namespace assay
