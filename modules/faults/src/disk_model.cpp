#include "disk_model.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace assay::detail {
namespace {

using CallKind = RecordedCall::Kind;

/// With more combinations than this, a cut gets as many random ones.
constexpr std::size_t most_combinations = 4096;

/// Guesses about all the pending calls at once, and about each.
enum class Broad { data_lost, nothing_lost, all_lost, names_lost, count };
enum class Narrow {
  lost_alone,
  lost_from_here,
  torn_and_rest_lost,
  kept_alone,
  file_lost,
  first_half,
  second_half,
  size_only,
  count
};
constexpr auto broad_guesses = static_cast<std::size_t>(Broad::count);
constexpr auto narrow_guesses = static_cast<std::size_t>(Narrow::count);

bool makes_durable(const RecordedCall& sync, const RecordedCall& call, bool is_next) {
  if (sync.kind == CallKind::sync_all) return true;
  // A write under O_SYNC takes its file's size to the disk too, but no earlier write.
  if (sync.kind == CallKind::sync_last_write)
    return is_next || (call.kind == CallKind::resize && call.inode == sync.inode);
  // A rename is one step, so a sync of either of its folders settles it.
  return call.inode == sync.inode || std::ranges::any_of(call.changes, [&](const NameChange& one) {
           return one.folder == sync.inode;
         });
}

Fate broad_fate(Broad guess, const RecordedCall& call) {
  const Broad its_own = call.kind == CallKind::rename ? Broad::names_lost : Broad::data_lost;
  return guess == its_own || guess == Broad::all_lost ? Fate::lost : Fate::kept;
}

/// The fate of `call` under a guess about `chosen`. Both are in one vector.
Fate narrow_fate(Narrow guess, const RecordedCall& chosen, const RecordedCall& call) {
  const auto fate_if = [](bool condition, Fate fate) { return condition ? fate : Fate::kept; };
  const bool is_chosen = &call == &chosen;
  switch (guess) {
    case Narrow::lost_from_here:
      return fate_if(&call >= &chosen, Fate::lost);
    case Narrow::torn_and_rest_lost:
      return is_chosen ? Fate::first_half : fate_if(&call > &chosen, Fate::lost);
    case Narrow::kept_alone:
      return fate_if(!is_chosen, Fate::lost);
    case Narrow::file_lost:
      return fate_if(call.inode == chosen.inode, Fate::lost);
    case Narrow::first_half:
      return fate_if(is_chosen, Fate::first_half);
    case Narrow::second_half:
      return fate_if(is_chosen, Fate::second_half);
    case Narrow::size_only:
      return fate_if(is_chosen, Fate::size_only);
    default:
      return fate_if(is_chosen, Fate::lost);
  }
}

void apply_write(const RecordedCall& call, Fate fate, std::string& file) {
  const std::string_view bytes = call.bytes;
  const std::size_t half = bytes.size() / 2;
  const std::size_t from = fate == Fate::second_half ? half
                           : fate == Fate::size_only ? bytes.size()
                                                     : 0;
  write_into(file, call.at + from,
             fate == Fate::first_half ? bytes.substr(0, half) : bytes.substr(from));
}

void add_to_tree(const std::vector<Inode>& inodes, std::vector<int>& above,
                 const std::string& prefix, Tree& tree) {
  for (const auto& [name, number] : inodes[static_cast<std::size_t>(above.back())].names) {
    // With some renames lost, a folder can lie in itself.
    if (std::ranges::count(above, number) > 0) continue;
    const Inode& inode = inodes[static_cast<std::size_t>(number)];
    tree[prefix + name] = {inode.kind, inode.mode, inode.bytes};
    above.push_back(number);
    add_to_tree(inodes, above, prefix + name + "/", tree);
    above.pop_back();
  }
}

}  // namespace

std::size_t spread(std::size_t index, std::size_t count) {
  std::uint64_t step = std::max<std::uint64_t>(count * 5 / 13, 1);
  while (std::gcd(step, std::uint64_t{count}) != 1) ++step;
  return count - 1 - static_cast<std::size_t>(index * step % count);
}

DiskModel::DiskModel(const Recording& recording)
    : recording_(recording), synced_by_(recording.calls.size(), SIZE_MAX) {
  const std::vector<RecordedCall>& calls = recording.calls;
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at <= calls.size(); ++at) {
    if (at < calls.size() && !calls[at].is_sync()) {
      open.push_back(at);
      continue;
    }
    std::size_t combinations = 1;
    for (const std::size_t call : open) {
      combinations = std::min(combinations * fates_of(call), most_combinations + 1);
    }
    cuts_.push_back({at, combinations});
    std::erase_if(open, [&](std::size_t call) {
      if (at < calls.size() && makes_durable(calls[at], calls[call], call + 1 == at)) {
        synced_by_[call] = at;
      }
      return synced_by_[call] == at;
    });
  }
}

std::size_t DiskModel::fates_of(std::size_t call) const {
  const Fate last = recording_.calls[call].kind == CallKind::write ? Fate::size_only : Fate::lost;
  return static_cast<std::size_t>(last) + 1;
}

std::vector<std::size_t> DiskModel::pending(std::size_t calls) const {
  std::vector<std::size_t> found;
  for (std::size_t call = 0; call < calls; ++call) {
    if (!recording_.calls[call].is_sync() && synced_by_[call] >= calls) found.push_back(call);
  }
  return found;
}

bool DiskModel::is_exhaustive(std::size_t cut) const {
  return cuts_[cut].combinations <= most_combinations;
}

std::size_t DiskModel::guesses(std::size_t cut) const {
  return broad_guesses + narrow_guesses * pending(cuts_[cut].calls).size() +
         cuts_[cut].combinations;
}

std::optional<Fates> DiskModel::guess(std::size_t cut, std::size_t index) const {
  const std::vector<RecordedCall>& calls = recording_.calls;
  const std::vector<std::size_t> open = pending(cuts_[cut].calls);
  const std::size_t planned = broad_guesses + narrow_guesses * open.size();
  std::minstd_rand random(static_cast<std::minstd_rand::result_type>(index));
  std::size_t digits = index - std::min(index, planned);
  const std::size_t narrow = index - std::min(index, broad_guesses);
  const std::size_t chosen = open.empty() ? 0 : open[spread(narrow / narrow_guesses, open.size())];

  Fates fates(cuts_[cut].calls, Fate::kept);
  for (const std::size_t call : open) {
    const std::size_t possible = fates_of(call);
    if (index < broad_guesses) {
      fates[call] = broad_fate(static_cast<Broad>(index), calls[call]);
    } else if (index < planned) {
      fates[call] =
          narrow_fate(static_cast<Narrow>(narrow % narrow_guesses), calls[chosen], calls[call]);
    } else if (is_exhaustive(cut)) {
      fates[call] = static_cast<Fate>(std::exchange(digits, digits / possible) % possible);
    } else if (random() % 2 == 0) {
      fates[call] = static_cast<Fate>(random() % possible);
    }
    if (static_cast<std::size_t>(fates[call]) >= possible) return std::nullopt;
  }
  return fates;
}

Tree DiskModel::state(Fates& fates) const {
  std::vector<Inode> inodes = recording_.inodes;
  const auto inode = [&](int number) -> Inode& { return inodes[static_cast<std::size_t>(number)]; };
  const auto removes_another_file = [&](const NameChange& change) {
    const auto& names = inode(change.folder).names;
    const auto found = names.find(change.name);
    return change.after == no_inode && (found == names.end() || found->second != change.before);
  };
  for (std::size_t at = 0; at < fates.size(); ++at) {
    const RecordedCall& call = recording_.calls[at];
    if (synced_by_[at] >= fates.size() && std::ranges::any_of(call.changes, removes_another_file)) {
      fates[at] = Fate::lost;
    }
    if (fates[at] == Fate::lost) continue;
    if (call.kind == CallKind::write) apply_write(call, fates[at], inode(call.inode).bytes);
    if (call.kind == CallKind::resize) inode(call.inode).bytes.resize(call.at);
    for (const NameChange& change : call.changes) {
      inode(change.folder).names.erase(change.name);
      if (change.after != no_inode) inode(change.folder).names[change.name] = change.after;
    }
  }
  Tree tree;
  std::vector<int> above = {0};
  add_to_tree(inodes, above, "", tree);
  return tree;
}

}  // namespace assay::detail
