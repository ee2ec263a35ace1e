// A temporary folder with a lifetime of its own, for a test that needs more than `temp_dir()`.
#pragma once

#include <filesystem>
#include <memory>

namespace assay {

namespace detail::os {
class TemporaryFolder;
}

/// Owns a new, empty folder. Removing it follows no symlink and copes with read-only folders; past
/// 100,000 entries or a depth of 64 it stops, and leaves the rest to the supervisor.
class Scratch {
 public:
  Scratch();
  /// Removes the folder, and says nothing if it cannot.
  ~Scratch();
  Scratch(Scratch&&) noexcept;
  Scratch& operator=(Scratch&&) noexcept;

  /// Absolute.
  const std::filesystem::path& path() const { return path_; }
  /// The path of `name` in the folder. Throws Error for a name that leads out of it.
  std::filesystem::path file(const std::filesystem::path& name) const;
  /// Removes the folder now. Throws Error, with the reason, when something stays.
  void cleanup();

 private:
  std::unique_ptr<detail::os::TemporaryFolder> folder_;
  std::filesystem::path path_;
};

}  // namespace assay
