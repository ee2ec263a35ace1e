#include "assay/system/folder.hpp"

#include <cerrno>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "assay/system/platform.hpp"
#include "file_calls.hpp"
#include "process_calls.hpp"

namespace assay::detail::os {
namespace {

// A name is "assay-<process id>-XXXXXX.tmp". Sweeping deletes such folders, so the form is one
// that no user's folder has by chance.
constexpr std::string_view temporary_prefix = "assay-";
constexpr std::string_view temporary_suffix = ".tmp";
/// The first of the random letters on Windows, and nowhere else. Wine shares its host's folders,
/// but neither sees the other's processes or locks, so each would take the other's for abandoned.
constexpr char windows_letter = 'w';
constexpr std::size_t random_letters = 6;

std::optional<std::uint64_t> owner_in_name(std::string_view name) {
  if (name.empty() || temporary_name_length(name) != name.size()) return std::nullopt;
  return parse_unsigned(split(name, '-')[1]);
}

bool is_own_folder(const std::string& path) {
  const auto status = status_of(path, Links::keep);
  return status && status->kind == EntryStatus::Kind::folder && status->owner == own_user();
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
  if (root.empty()) return usual_temporary_root();
  return absolute_path(root, is_absolute(root) ? "" : current_folder());
}

TemporaryFolder::TemporaryFolder(const std::string& parent, RemovalBudget budget)
    : budget_(budget), owner_(process_id()) {
  make(parent);
}

TemporaryFolder::TemporaryFolder(const std::string& parent, std::string spares)
    : spares_(std::move(spares)), owner_(process_id()) {
  make(parent);
  if (!spares_.empty()) reset();
}

void TemporaryFolder::make(const std::string& parent) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvxyz0123456789";
  auto random =
      static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  while (true) {
    random = stable_hash(std::to_string(random));
    path_ = fmt::format("{}/{}{}-", parent, temporary_prefix, owner_);
    for (std::uint64_t rest = random, i = 0; i < random_letters; ++i, rest /= letters.size()) {
      path_ += letters[static_cast<std::size_t>(rest % letters.size())];
    }
    if (is_windows) path_[path_.size() - random_letters] = windows_letter;
    path_ += temporary_suffix;
    if (take_spare() || make_folder(path_, true)) break;
    if (errno != EEXIST) throw_errno("make a temporary folder in", parent);
  }
  lock();
}

TemporaryFolder::~TemporaryFolder() {
  try {
    if (owner_ == process_id() && !leave_as_spare()) remove();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a later run sweeps it
  }
}

void TemporaryFolder::lock() { lock_ = hold_folder(path_); }

bool TemporaryFolder::is_as_new() const { return is_untouched(path_, lock_.get()); }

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
         (errno == ENOENT && make_folder(spares_, false) && move_to_new_name(path_, spare));
}

void TemporaryFolder::reset() {
  if (is_as_new()) return;
  remove();
  if (!make_folder(path_, true)) throw_errno("make the temporary folder", path_);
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
    if (is_own_folder(path) && !is_held(path)) remove_tree(path);
  }
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a later run sweeps it
}

std::vector<AbandonedFolder> abandoned_folders(const std::string& parent) {
  std::vector<AbandonedFolder> found;
  if (!may_add_to(parent)) return found;
  for (const std::string& name : list_folder(parent)) {
    const auto owner = owner_in_name(name);
    if (!owner || (name[name.rfind('-') + 1] == windows_letter) != is_windows) continue;
    const std::string path = fmt::format("{}/{}", parent, name);
    // The id covers the moments without the lock, and the lock an owner in another container.
    if (is_own_folder(path) && !is_running(static_cast<int>(*owner)) && !is_held(path))
      found.push_back({path, static_cast<int>(*owner)});
  }
  return found;
}

}  // namespace assay::detail::os
