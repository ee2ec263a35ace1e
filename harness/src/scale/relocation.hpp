// Where a path of the build machine goes in a pack, and how text that holds such paths is changed.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::detail {

/// Stands for the pack's own path until that is known.
inline constexpr std::string_view pack_mark = "\x1d";

/// Whether a path in a command or a variable may start after this character, or end before it.
bool separates_paths(char c);

class Relocation {
 public:
  Relocation(const std::string& source_dir, const std::string& build_dir);

  /// Has `path`, and all below it, move into the pack too.
  void include(const std::string& path);
  bool moves(const std::string& path) const;
  /// Where a copy of `path` goes, from the top of the pack and with a leading "/".
  std::string place_of(const std::string& path) const;
  /// `text` with each whole path that moves given from `pack` instead. A path may be part of a
  /// word, as in `--data=/src/a:/src/b`.
  std::string apply(std::string_view text, std::string_view pack) const;

 private:
  /// A folder or file, and its place in the pack. The longest comes first.
  std::vector<std::pair<std::string, std::string>> roots_;
};

}  // namespace assay::detail
