// The calls on files that each system provides, and that the rest of this module is written in.
// Each sets errno when it fails, on Windows too, and throws nothing.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "assay/system/descriptor.hpp"
#include "assay/system/entries.hpp"

namespace assay::detail::os {

/// As `EntryStatus::owner` has it.
unsigned own_user();

/// By the clock that files get their times from.
std::int64_t file_clock_ns();

enum class Opening {
  read,
  update,        ///< Reads and writes one that is there.
  keep_or_make,  ///< Writes, and follows no link.
  make_anew,     ///< Empties or makes it, and follows no link.
  overwrite,     ///< Empties or makes it.
  make_private,  ///< Fails with EEXIST if it is there.
};

/// Others may meanwhile read, write, rename and remove it.
Descriptor open_file(const std::string& path, Opening how);

/// Gives the count, which is negative on failure.
std::ptrdiff_t read_bytes(int descriptor, std::span<char> buffer);
/// The same, and it leaves the position of `file` as it is. Safe in a signal handler.
std::ptrdiff_t read_bytes_at(int file, std::span<char> buffer, std::size_t offset);

bool rewind_file(int file);
std::size_t position_in(int file);
bool cut_file(int file, std::size_t size);
bool sync_file(int file);
/// Waits for its turn.
bool lock_file(int file);
void unlock_file(int file);

bool may_write(const std::string& path);
bool may_run(const std::string& path);
bool may_add_to(const std::string& folder);

bool unlink_file(const std::string& path);
/// Fails with EBUSY where `to` is in use and cannot be replaced.
bool rename_file(const std::string& from, const std::string& to);
/// Replaces nothing.
bool move_to_new_name(const std::string& from, const std::string& to);
bool make_folder(const std::string& path, bool is_private);

/// A new file in `folder` that has no name yet. Fails with EOPNOTSUPP where there is no such thing.
Descriptor open_nameless_file(const std::string& folder);
bool give_name(int file, const std::string& path);

/// Gives `file` the owner, mode, ACL and extended attributes of the one at `path`.
bool take_identity(int file, const std::string& path);

/// While the result lives, Ctrl-C and its like wait.
std::shared_ptr<void> hold_signals();

/// Opens a folder, not through a link, and marks it as in use where the system can.
Descriptor hold_folder(const std::string& path);
bool is_held(const std::string& folder);
/// Whether `path` is still the folder `held`, empty, and as private as it was made.
bool is_untouched(const std::string& path, int held);

/// `path` in the form that the standard library is to be given.
std::string with_drive(const std::string& path);

}  // namespace assay::detail::os
