#include "assay/system/entries.hpp"

#include <algorithm>
#include <filesystem>
#include <thread>

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "assay/system/native_path.hpp"
#include "file_calls.hpp"

namespace assay::detail::os {

namespace {

bool is_of_kind(const std::optional<EntryStatus>& status, EntryStatus::Kind kind) {
  return status && status->kind == kind;
}

std::string describe_entry(const std::string& path, bool with_stamps) {
  std::optional<EntryStatus> status = status_of(path, Links::keep);
  std::string link;
  if (is_of_kind(status, EntryStatus::Kind::link)) {
    std::error_code gone;
    link = to_text(std::filesystem::read_symlink(to_path(path), gone));
    status = status_of(path);
  }
  if (!status) return link;
  if (status->kind != EntryStatus::Kind::file || !with_stamps)
    return fmt::format("{} {} {}", link, static_cast<int>(status->kind), status->mode);
  return fmt::format("{} {} {} {} {} {}", link, status->mode, status->id, status->size,
                     status->modified_ns, status->changed_ns);
}

}  // namespace

bool is_folder(const std::string& path) {
  return is_of_kind(status_of(path), EntryStatus::Kind::folder);
}

bool is_regular_file(const std::string& path) {
  return is_of_kind(status_of(path), EntryStatus::Kind::file);
}

bool is_symlink(const std::string& path) {
  return is_of_kind(status_of(path, Links::keep), EntryStatus::Kind::link);
}

bool is_open_as(const std::string& path, int descriptor) {
  const auto named = status_of(path);
  const auto opened = status_of(descriptor);
  return named && opened && named->kind != EntryStatus::Kind::device &&
         named->device == opened->device && named->id == opened->id;
}

std::optional<std::int64_t> status_changed_ns(const std::string& path) {
  const auto own = status_of(path, Links::keep);
  const auto target = is_of_kind(own, EntryStatus::Kind::link) ? status_of(path) : own;
  if (!own || !target) return std::nullopt;
  return std::max(own->changed_ns, target->changed_ns);
}

std::optional<FileStamp> stamp_of(const std::string& path) {
  const auto status = status_of(path);
  if (!status) return std::nullopt;
  return FileStamp{status->modified_ns, status->size};
}

std::string attributes_of(const std::string& path) { return describe_entry(path, false); }

std::string fingerprint_of(const std::string& path) { return describe_entry(path, true); }

bool is_this_users(const std::string& path) {
  const auto status = status_of(path);
  return status && status->owner == own_user();
}

bool await_clock_tick(const std::string& path) {
  constexpr std::int64_t second = 1'000'000'000;
  constexpr std::int64_t longest_tick = second / 50;
  if (!is_regular_file(path)) return true;
  const std::int64_t changed = status_changed_ns(path).value_or(0);
  const auto age = [&] { return file_clock_ns() - changed; };
  // Some file systems count in whole seconds, or in twos.
  if (changed % second == 0) return age() > 2 * second;
  // A time further ahead is from another machine's clock, which no wait here says anything of.
  while (age() <= 0 && age() > -longest_tick)
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  return true;
}

bool make_writable_folder(const std::string& path) {
  return may_add_to(path) || make_folder(path, false) || may_add_to(path);
}

void rename_entry(const std::string& from, const std::string& to) {
  if (!rename_file(from, to)) throw_errno("make", to);
}

}  // namespace assay::detail::os
