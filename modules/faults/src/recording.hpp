// A folder, and the calls that an action made on it, as plain data. Files and folders are numbered
// as a file system numbers them, since a write follows its file through any rename.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "assay/outcome/archive.hpp"
#include "assay/system/entries.hpp"

namespace assay::detail {

inline constexpr int no_inode = -1;

struct Inode {
  os::EntryStatus::Kind kind = os::EntryStatus::Kind::folder;
  unsigned mode = 0;
  std::string bytes = {};                 ///< Of a file, or the target of a symlink.
  std::map<std::string, int> names = {};  ///< Of a folder.
};

struct NameChange {
  int folder = 0;
  std::string name = {};
  int before = no_inode;
  int after = no_inode;
};

struct RecordedCall {
  enum class Kind { write, resize, rename, sync, sync_last_write, sync_all };

  Kind kind = Kind::write;
  int inode = no_inode;
  std::size_t at = 0;  ///< The offset of a write, or the new size.
  std::string bytes = {};
  std::vector<NameChange> changes = {};  ///< They happen together or not at all.
  std::string function = {};
  std::string effect = {};  ///< In words.
  std::string trace = {};

  bool is_sync() const { return kind >= Kind::sync; }
};

struct Recording {
  /// Each as it was when it was first seen. The first is the folder.
  std::vector<Inode> inodes;
  std::vector<RecordedCall> calls;
};

/// Makes `bytes` those of `file` from `at` on, with zeros in any gap before them.
inline void write_into(std::string& file, std::size_t at, std::string_view bytes) {
  if (file.size() < at + bytes.size()) file.resize(at + bytes.size());
  file.replace(at, bytes.size(), bytes);
}

void fields(Archive& archive, Inode& inode);
void fields(Archive& archive, NameChange& change);
void fields(Archive& archive, RecordedCall& call);
void fields(Archive& archive, Recording& recording);

}  // namespace assay::detail
