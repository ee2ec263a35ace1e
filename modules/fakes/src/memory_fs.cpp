// Where a call is wrong in two ways, the checks here are in the order of Linux's, so that the same
// error wins. A property compares the two.
#include "assay/fakes/in_memory.hpp"

#include <algorithm>
#include <cerrno>
#include <limits>
#include <map>
#include <mutex>

#include "assay/base/text.hpp"
#include "assay/system/native_path.hpp"

namespace assay {
namespace detail {

constexpr std::size_t longest_name = 255;
constexpr std::size_t longest_path = 4095;

struct FsNode {
  bool is_folder = true;
  FsNode* parent = this;
  std::string bytes = {};
  std::map<std::string, std::unique_ptr<FsNode>, std::less<>> entries = {};

  bool is_within(const FsNode* ancestor) const {
    const FsNode* node = this;
    while (node != ancestor && node->parent != node) node = node->parent;
    return node == ancestor;
  }
};

/// A path followed up to its last name, which need not exist.
class FsPlace {
 public:
  FsPlace(FsNode& root, const char* action, const std::filesystem::path& path)
      : action_(action), path_(path), text_(os::to_text(path)), folder_(&root) {
    const std::string& text = text_;
    refuse_nul(action, path);
    if (text.empty()) fail(ENOENT);
    if (text.size() > longest_path) fail(ENAMETOOLONG);
    for (const std::string_view name : split(text, '/')) {
      if (name.empty()) continue;
      folder_ = &existing_folder();
      name_ = name;
    }
  }

  [[noreturn]] void fail(int error) const { throw_file_error(action_, path_, error); }

  FsNode& folder() const { return *folder_; }
  /// Empty for the root.
  std::string_view name() const { return name_; }
  /// False for the root, "." and "..", which are no entry of `folder()`.
  bool is_entry() const { return !name_.empty() && name_ != "." && name_ != ".."; }
  bool ends_in_slash() const { return text_.back() == '/'; }

  /// Null when there is nothing there.
  FsNode* find() const {
    if (!is_entry()) return name_ == ".." ? folder_->parent : folder_;
    if (name_.size() > longest_name) fail(ENAMETOOLONG);
    const auto entry = folder_->entries.find(name_);
    return entry == folder_->entries.end() ? nullptr : entry->second.get();
  }

  FsNode& existing() const { return ends_in_slash() ? existing_folder() : anything(); }

  FsNode& existing_folder() const {
    FsNode& node = anything();
    if (!node.is_folder) fail(ENOTDIR);
    return node;
  }

  FsNode& put(std::unique_ptr<FsNode> node) const {
    node->parent = folder_;
    return *(folder_->entries[std::string(name_)] = std::move(node));
  }

  std::unique_ptr<FsNode> take() const {
    return std::move(folder_->entries.extract(folder_->entries.find(name_)).mapped());
  }

 private:
  FsNode& anything() const {
    FsNode* node = find();
    if (node == nullptr) fail(ENOENT);
    return *node;
  }

  const char* action_;
  const std::filesystem::path& path_;
  std::string text_;
  FsNode* folder_;
  std::string_view name_;
};

}  // namespace detail

using detail::FsNode;
using detail::FsPlace;

struct MemoryFs::State {
  void put_bytes(const Path& file, std::string_view bytes, bool replace) {
    const std::lock_guard lock(mutex);
    const FsPlace place(root, "write", file);
    if (place.ends_in_slash()) place.fail(EISDIR);
    FsNode* node = place.find();
    if (node == nullptr) {
      node = &place.put(std::make_unique<FsNode>());
      node->is_folder = false;
    }
    if (node->is_folder) place.fail(EISDIR);
    if (replace) {
      used -= node->bytes.size();
      node->bytes.clear();
    }
    const std::string_view fitting = bytes.substr(0, capacity - std::min(capacity, used));
    node->bytes += fitting;
    used += fitting.size();
    if (fitting.size() < bytes.size()) place.fail(ENOSPC);
  }

  std::mutex mutex;
  FsNode root;
  std::size_t used = 0;
  std::size_t capacity = std::numeric_limits<std::size_t>::max();
};

MemoryFs::MemoryFs() : state_(std::make_unique<State>()) {}

MemoryFs::~MemoryFs() = default;

std::string MemoryFs::read(const Path& file) {
  const std::lock_guard lock(state_->mutex);
  const FsPlace place(state_->root, "read", file);
  const FsNode& node = place.existing();
  if (node.is_folder) place.fail(EISDIR);
  return node.bytes;
}

void MemoryFs::write(const Path& file, std::string_view bytes) {
  state_->put_bytes(file, bytes, true);
}

void MemoryFs::append(const Path& file, std::string_view bytes) {
  state_->put_bytes(file, bytes, false);
}

void MemoryFs::make_folder(const Path& folder) {
  const std::lock_guard lock(state_->mutex);
  const FsPlace place(state_->root, "make the folder", folder);
  if (place.find() != nullptr) place.fail(EEXIST);
  place.put(std::make_unique<FsNode>());
}

void MemoryFs::remove(const Path& path) {
  const std::lock_guard lock(state_->mutex);
  const FsPlace place(state_->root, "remove", path);
  if (place.name().empty()) place.fail(EBUSY);
  if (place.name() == ".") place.fail(EINVAL);
  if (place.name() == ".." || !place.existing().entries.empty()) place.fail(ENOTEMPTY);
  state_->used -= place.take()->bytes.size();
}

void MemoryFs::rename(const Path& from, const Path& to) {
  const std::lock_guard lock(state_->mutex);
  const FsPlace source(state_->root, "rename", from);
  const FsPlace target(state_->root, "rename to", to);
  if (!source.is_entry() || !target.is_entry()) source.fail(EBUSY);
  const FsNode* moved = source.find();
  if (moved == nullptr) source.fail(ENOENT);
  const FsNode* replaced = target.find();
  if (!moved->is_folder && (source.ends_in_slash() || target.ends_in_slash())) source.fail(ENOTDIR);
  if (target.folder().is_within(moved)) target.fail(EINVAL);
  if (replaced == moved) return;
  if (replaced != nullptr) {
    if (source.folder().is_within(replaced)) target.fail(ENOTEMPTY);
    if (moved->is_folder != replaced->is_folder) target.fail(moved->is_folder ? ENOTDIR : EISDIR);
    if (!replaced->entries.empty()) target.fail(ENOTEMPTY);
    state_->used -= replaced->bytes.size();
  }
  // The entry is made first, so that running out of memory loses no file.
  std::unique_ptr<FsNode>& entry = target.folder().entries[std::string(target.name())];
  entry = source.take();
  entry->parent = &target.folder();
}

std::vector<std::string> MemoryFs::list(const Path& folder) {
  const std::lock_guard lock(state_->mutex);
  std::vector<std::string> names;
  const FsPlace place(state_->root, "list", folder);
  for (const auto& entry : place.existing_folder().entries) names.push_back(entry.first);
  return names;
}

std::optional<FileStatus> MemoryFs::status(const Path& path) {
  const std::lock_guard lock(state_->mutex);
  try {
    const FsPlace place(state_->root, "look at", path);
    if (place.find() == nullptr) return std::nullopt;
    const FsNode& node = place.existing();
    return FileStatus{.is_folder = node.is_folder, .size = node.bytes.size()};
  } catch (const std::filesystem::filesystem_error& error) {
    if (error.code().value() == ENOENT || error.code().value() == ENOTDIR) return std::nullopt;
    throw;
  }
}

void MemoryFs::set_capacity(std::size_t bytes) {
  const std::lock_guard lock(state_->mutex);
  state_->capacity = bytes;
}

}  // namespace assay
