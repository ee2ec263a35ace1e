// Copying folders so that nothing done in the copy can reach the original, or any other file.
#include <algorithm>
#include <filesystem>
#include <optional>

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/native_path.hpp"

namespace assay::detail::os {
namespace {

namespace fs = std::filesystem;

class TreeCopy {
 public:
  explicit TreeCopy(const std::vector<CopiedTree>& trees) : trees_(trees) {}

  void copy(const fs::path& from, const fs::path& to) {
    if (!fs::is_directory(from)) {
      if (fs::is_regular_file(to)) fs::remove(to);
      fs::copy_file(from, to);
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

  static fs::path real(const fs::path& path) { return to_path(real_path(to_text(path))); }

  static fs::path joined(const fs::path& folder, const fs::path& rest) {
    return to_path(absolute_path(to_text(rest), to_text(real(folder))));
  }

  /// What the link names, which may be another link.
  static fs::path next_hop(const fs::path& link) {
    const fs::path named = link.parent_path() / fs::read_symlink(link);
    return joined(named.parent_path(), named.filename());
  }

  std::optional<fs::path> copy_of(const fs::path& original) const {
    for (const auto& [from, to] : trees_) {
      if (const auto rest = below(original, real(to_path(from)))) {
        return joined(to_path(to), *rest);
      }
    }
    return std::nullopt;
  }

  void copy_link(const fs::path& link, const fs::path& made) {
    fs::path text = fs::read_symlink(link);
    const bool leads_down = text.is_relative() && std::ranges::count(text, "..") == 0;
    if (!leads_down) {
      if (const std::optional<fs::path> inside = copy_of(next_hop(link))) {
        text = inside->lexically_relative(real(made.parent_path()));
      } else if (os::exists(to_text(link))) {
        return follow(link, made);
      } else {
        // It still leads nowhere, and a file that is written through it lands in the copy.
        text = to_path(".assay-missing-" + to_text(link.filename()));
      }
    }
    if (fs::is_symlink(made)) fs::remove(made);
    fs::create_symlink(text, made);
  }

  void follow(const fs::path& link, const fs::path& made) {
    if (below(real(made), real(link))) {
      throw error("cannot copy {}: it links to a folder that holds the copy", to_text(link));
    }
    trees_.push_back({to_text(link), to_text(made)});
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
      copier.copy(to_path(from), to_path(to));
    } catch (const fs::filesystem_error& failed) {
      throw error("cannot copy {} to {}: {}",
                  failed.path1().empty() ? from : to_text(failed.path1()), to,
                  failed.code().message());
    }
  }
}

}  // namespace assay::detail::os
