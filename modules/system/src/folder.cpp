#include "assay/system/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <map>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "linux/proc.hpp"

namespace assay::detail::os {
namespace {

// A name is "assay-<process id>-XXXXXX.tmp". Sweeping deletes such folders, so the form is one
// that no user's folder has by chance.
constexpr std::string_view temporary_prefix = "assay-";
constexpr std::string_view temporary_suffix = ".tmp";
constexpr std::size_t random_letters = 6;

std::optional<std::uint64_t> owner_in_name(std::string_view name) {
  if (name.empty() || temporary_name_length(name) != name.size()) return std::nullopt;
  return parse_unsigned(split(name, '-')[1]);
}

/// Which process owns the folders that another has made.

bool move_to_new_name(const std::string& from, const std::string& to) {
  return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0;
}

Descriptor open_own_folder(const std::string& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

}  // namespace

std::size_t temporary_name_length(std::string_view text) {
  if (!text.starts_with(temporary_prefix)) return 0;
  const std::size_t dash = text.find_first_not_of("0123456789", temporary_prefix.size());
  if (dash == temporary_prefix.size() || dash >= text.size() || text[dash] != '-') return 0;
  const std::size_t suffix = dash + 1 + random_letters;
  const bool ends = suffix < text.size() && text.substr(suffix).starts_with(temporary_suffix);
  return ends ? suffix + temporary_suffix.size() : 0;
}

static std::weak_ptr<const std::string>& held_root() {
  static auto* const held = new std::weak_ptr<const std::string>();
  return *held;
}

std::shared_ptr<const std::string> hold_temporary_root() {
  auto root = held_root().lock();
  if (!root) held_root() = root = std::make_shared<const std::string>(temporary_root());
  return root;
}

std::string temporary_root() {
  if (const auto held = held_root().lock()) return *held;
  const std::string root = get_variable("TMPDIR").value_or("");
  if (root.empty()) return "/tmp";
  return absolute_path(root, root.starts_with('/') ? "/" : current_folder());
}

TemporaryFolder::TemporaryFolder(const std::string& parent, RemovalBudget budget)
    : budget_(budget), owner_(getpid()) {
  make(parent);
}

TemporaryFolder::TemporaryFolder(const std::string& parent, std::string spares)
    : spares_(std::move(spares)), owner_(getpid()) {
  make(parent);
  if (!spares_.empty()) reset();
}

void TemporaryFolder::make(const std::string& parent) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz0123456789";
  auto random =
      static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  while (true) {
    random = stable_hash(std::to_string(random));
    path_ = fmt::format("{}/{}{}-", parent, temporary_prefix, owner_);
    for (std::uint64_t rest = random, i = 0; i < random_letters; ++i, rest /= letters.size()) {
      path_ += letters[rest % letters.size()];
    }
    path_ += temporary_suffix;
    if (take_spare() || mkdir(path_.c_str(), S_IRWXU) == 0) break;
    if (errno != EEXIST) throw_errno("make a temporary folder in", parent);
  }
  lock();
}

TemporaryFolder::~TemporaryFolder() {
  try {
    if (owner_ == getpid() && !leave_as_spare()) remove();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a later run sweeps it
  }
}

void TemporaryFolder::lock() {
  lock_ = open_own_folder(path_);
  if (lock_) flock(lock_.get(), LOCK_SH | LOCK_NB);
}

bool TemporaryFolder::is_empty() const { return list_folder(lock_.get()).empty(); }

bool TemporaryFolder::is_as_new() const {
  struct stat named {};
  struct stat held {};
  return lstat(path_.c_str(), &named) == 0 && fstat(lock_.get(), &held) == 0 &&
         named.st_ino == held.st_ino && named.st_uid == geteuid() &&
         (named.st_mode & 07777) == S_IRWXU && is_empty();
}

bool TemporaryFolder::take_spare() const {
  for (const std::string& name :
       spares_.empty() ? std::vector<std::string>() : list_folder(spares_)) {
    if (move_to_new_name(fmt::format("{}/{}", spares_, name), path_)) return true;
  }
  return false;
}

bool TemporaryFolder::leave_as_spare() const {
  if (spares_.empty() || !is_as_new()) return false;
  const std::string spare = fmt::format("{}/{}", spares_, owner_);
  return move_to_new_name(path_, spare) ||
         (errno == ENOENT && mkdir(spares_.c_str(), 0777) == 0 && move_to_new_name(path_, spare));
}

void TemporaryFolder::reset() {
  if (is_as_new()) return;
  remove();
  if (mkdir(path_.c_str(), S_IRWXU) != 0) throw_errno("make the temporary folder", path_);
  lock();
}

void TemporaryFolder::remove() {
  // The process id in its name protects it meanwhile, and removal may need the descriptor.
  lock_.close();
  remove_tree(path_, budget_);
}

void remove_folders_of(int id) try {
  const std::string root = temporary_root();
  for (const std::string& name : list_folder(root)) {
    if (owner_in_name(name) != static_cast<std::uint64_t>(id)) continue;
    // The lock tells of a process in another container that has the same id.
    const std::string path = fmt::format("{}/{}", root, name);
    const Descriptor folder = open_own_folder(path);
    if (folder && flock(folder.get(), LOCK_EX | LOCK_NB) == 0) remove_tree(path);
  }
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a later run sweeps it
}

std::vector<AbandonedFolder> abandoned_folders(const std::string& parent) {
  std::vector<AbandonedFolder> found;
  const Descriptor listed(open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  for (const std::string& name : list_folder(listed.get())) {
    const auto owner = owner_in_name(name);
    if (!owner) continue;
    const std::string path = fmt::format("{}/{}", parent, name);
    struct stat status {};
    if (lstat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
        status.st_uid != geteuid()) {
      continue;
    }
    // The id covers the moments without the lock, and the lock an owner in another container. A
    // process that has ended but was never reaped has no executable.
    if (is_running(*owner)) continue;
    const Descriptor folder = open_own_folder(path);
    if (!folder || flock(folder.get(), LOCK_EX | LOCK_NB) == 0) {
      found.push_back({path, static_cast<int>(*owner)});
    }
  }
  return found;
}

}  // namespace assay::detail::os
