#include "laying_out.hpp"

#include <algorithm>
#include <filesystem>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/trial/reporting.hpp"

namespace assay::detail {
namespace {

using EntryKind = os::EntryStatus::Kind;

std::string spare_of(const std::string& folder) { return folder + ".assay-old"; }

bool is_temporary(const std::string& folder) {
  return std::ranges::any_of(split(folder, '/'), [](std::string_view name) {
    return os::temporary_name_length(name) > 0;
  });
}

/// Removes what `tree` lacks, or has as something else.
void remove_extra_entries(const Tree& tree, const std::string& folder, const std::string& prefix) {
  for (const std::string& name : os::list_folder(folder)) {
    const std::string path = fmt::format("{}/{}", folder, name);
    const auto status = os::status_of(path, os::Links::keep);
    if (!status) continue;
    const auto wanted = tree.find(prefix + name);
    if (wanted == tree.end() || wanted->second.kind != status->kind) {
      os::remove_tree(path);
    } else if (status->kind == EntryKind::folder) {
      remove_extra_entries(tree, path, prefix + name + "/");
    }
  }
}

void put_entry(const Inode& wanted, const std::string& path) {
  const auto status = os::status_of(path, os::Links::keep);
  if (wanted.kind == EntryKind::folder) {
    os::make_folders(path);
  } else if (wanted.kind == EntryKind::link) {
    if (status && std::filesystem::read_symlink(path).string() == wanted.bytes) return;
    os::remove_file(path);
    os::make_symlink(wanted.bytes, path);
  } else if (wanted.kind == EntryKind::file) {
    if (status && status->mode == wanted.mode && status->size == std::ssize(wanted.bytes) &&
        os::read_file(path) == wanted.bytes) {
      return;
    }
    constexpr unsigned owner_writes = 0200;
    if (status && (status->names != 1 || (status->mode & owner_writes) == 0)) os::remove_file(path);
    os::overwrite_file(path, wanted.bytes);
  }
}

}  // namespace

void lay_out(const Tree& tree, const std::string& folder) {
  os::make_folders(folder);
  remove_extra_entries(tree, folder, "");
  for (const auto& [path, inode] : tree) put_entry(inode, fmt::format("{}/{}", folder, path));
  // Last, since a folder may be read-only.
  for (const auto& [path, inode] : tree) {
    const std::string whole = fmt::format("{}/{}", folder, path);
    const auto status = os::status_of(whole, os::Links::keep);
    if (!status || status->kind == EntryKind::link || status->mode == inode.mode) continue;
    std::filesystem::permissions(whole, static_cast<std::filesystem::perms>(inode.mode));
  }
}

void require_own_folder(const std::string& folder) {
  if (!os::is_folder(folder)) throw Error("it is no folder. Make it first");
  std::vector<std::string> shared = {os::usual_temporary_root(), os::own_executable()};
  if (const Suite* suite = current_suite()) {
    shared.insert(shared.end(), {suite->package_dir, suite->build_dir});
  }
  for (const std::string& other : shared) {
    if (!os::is_root(folder) && !(os::real_path(other) + "/").starts_with(folder + "/")) continue;
    throw error("that would rewrite {}, which others use. Use assay::temp_dir()", other);
  }
  if (os::exists(spare_of(folder))) {
    throw error("an earlier sweep was cut off. Compare the folder with {}, and delete that",
                spare_of(folder));
  }
}

std::string keep_spare(const Tree& original, const std::string& folder) {
  if (original.empty() || is_temporary(folder)) return {};
  lay_out(original, spare_of(folder));
  return spare_of(folder);
}

}  // namespace assay::detail
