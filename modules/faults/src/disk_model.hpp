// What a power cut can leave of a recording, by POSIX's rules. A sync of a file makes its bytes and
// size durable, and a sync of a folder the names in it. Until then each call may be lost whatever
// becomes of the others, and a write may be torn. Nothing here touches a disk.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "recording.hpp"

namespace assay::detail {

/// All but the first two are for writes. The last has made its file longer, and no more.
enum class Fate { kept, lost, first_half, second_half, size_only };

/// A fate for each call that was made before the cut.
using Fates = std::vector<Fate>;

/// Each path in a folder. The inodes have no `names`.
using Tree = std::map<std::string, Inode>;

class DiskModel {
 public:
  /// Borrows `recording`.
  explicit DiskModel(const Recording& recording);

  /// A cut at any other moment leaves what one of these can: just before each sync, and at the end.
  std::size_t cuts() const { return cuts_.size(); }
  /// How many guesses there are at a cut, and whether every combination of fates is among them.
  std::size_t guesses(std::size_t cut) const;
  bool is_exhaustive(std::size_t cut) const;
  /// The likeliest to show a bug come first. Nothing for one that does not apply to its call.
  std::optional<Fates> guess(std::size_t cut, std::size_t index) const;

  /// A call that needs a lost one is lost too, which this notes in `fates`.
  Tree state(Fates& fates) const;

 private:
  struct Cut {
    std::size_t calls;
    std::size_t combinations;  ///< Counted only until there are too many.
  };

  /// Those of the first `calls` that are not yet durable after them.
  std::vector<std::size_t> pending(std::size_t calls) const;
  std::size_t fates_of(std::size_t call) const;

  const Recording& recording_;
  std::vector<std::size_t> synced_by_;  ///< For each call; past the last if none has.
  std::vector<Cut> cuts_;
};

/// The `index`th of `count`, in an order that starts with the last and soon visits every region.
std::size_t spread(std::size_t index, std::size_t count);

}  // namespace assay::detail
