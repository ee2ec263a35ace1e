// Copying folders so that nothing done in the copy can reach the original, or any other file.
#include <algorithm>
#include <filesystem>
#include <optional>

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail::os {
namespace {

namespace fs = std::filesystem;

class TreeCopy {
 public:
  explicit TreeCopy(const std::vector<CopiedTree>& trees) : trees_(trees) {}

  void copy(const fs::path& from, const fs::path& to) {
    if (!fs::is_directory(from)) {
      fs::copy_file(from, to, fs::copy_options::overwrite_existing);
      fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
      return;
    }
    fs::create_directory(to);
    for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
      const fs::path made = to / entry.path().filename();
      entry.is_symlink() ? copy_link(entry.path(), made) : copy(entry.path(), made);
    }
  }

 private:
  static std::optional<fs::path> below(const fs::path& path, const fs::path& folder) {
    fs::path rest = path.lexically_relative(folder);
    return rest.empty() || *rest.begin() == ".." ? std::nullopt : std::optional(std::move(rest));
  }

  /// What the link names, which may be another link.
  static fs::path next_hop(const fs::path& link) {
    const fs::path named = link.parent_path() / fs::read_symlink(link);
    return absolute_path(named.filename(), real_path(named.parent_path()));
  }

  std::optional<fs::path> copy_of(const fs::path& original) const {
    for (const auto& [from, to] : trees_) {
      if (const auto rest = below(original, real_path(from))) {
        return absolute_path(*rest, real_path(to));
      }
    }
    return std::nullopt;
  }

  void copy_link(const fs::path& link, const fs::path& made) {
    fs::path text = fs::read_symlink(link);
    const bool leads_down = text.is_relative() && std::ranges::count(text, "..") == 0;
    if (!leads_down) {
      if (const std::optional<fs::path> inside = copy_of(next_hop(link))) {
        text = inside->lexically_relative(real_path(made.parent_path()));
      } else if (os::exists(link)) {
        return follow(link, made);
      } else {
        // It still leads nowhere, and a file that is written through it lands in the copy.
        text = ".assay-missing-" + link.filename().string();
      }
    }
    if (fs::is_symlink(made)) fs::remove(made);
    fs::create_symlink(text, made);
  }

  void follow(const fs::path& link, const fs::path& made) {
    if (below(real_path(made), real_path(link))) {
      throw error("cannot copy {}: it links to a folder that holds the copy", link.string());
    }
    trees_.push_back({link, made});
    copy(link, made);
    trees_.pop_back();
  }

  std::vector<CopiedTree> trees_;
};

}  // namespace

void copy_trees(const std::vector<CopiedTree>& trees) {
  TreeCopy copier(trees);
  for (const auto& [from, to] : trees) {
    try {
      copier.copy(from, to);
    } catch (const fs::filesystem_error& failed) {
      throw error("cannot copy {} to {}: {}",
                  failed.path1().empty() ? from : failed.path1().string(), to,
                  failed.code().message());
    }
  }
}

}  // namespace assay::detail::os
