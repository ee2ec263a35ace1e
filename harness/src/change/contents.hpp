// The one notion of change: a file is the same while its bytes, its mode and its link are.
// Listings, stale outcomes and `check-changed` all ask here.
//
// A file's times only say when to read it again. The build folder keeps each hash with the
// fingerprint that the file had, and the spans of time in which it is known to have had that hash.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace assay::detail {

struct FileState {
  /// Of a folder, or anything else that is no file, it tells only what that is.
  std::uint64_t content = 0;
  /// Differs after any write, also one that puts the old bytes back.
  std::uint64_t stamp = 0;
  auto operator<=>(const FileState&) const = default;
};

/// When a file was last written, or the names in a folder.
struct FileWrite {
  double ms = 0;
  std::string path = {};
  auto operator<=>(const FileWrite&) const = default;
};

/// Nothing when the file cannot be read.
std::optional<std::uint64_t> hash_of_bytes(const std::string& path);

class Contents {
 public:
  /// A job's watch has a thread of its own, which must wait for no other.
  static Contents& of_this_thread();
  /// Where all threads keep what they know. The first call counts.
  static void keep_in(const std::string& file);
  static const std::string& kept_file();

  FileState look_at(const std::string& path);
  /// For a folder whose files are all looked at too: `record_spans` then covers its names.
  void look_into(const std::string& folder) { entry_of(folder).seen_as = folder; }
  /// `written_ms` is by the file's own time, which a rename or a tool may have left too early.
  FileWrite last_write(const std::string& path, double written_ms);
  /// Whether it may have held something else at `then_ms` than it does now.
  bool has_changed_since(const FileWrite& write, double then_ms);
  /// Notes, of each file that has been looked at, that it has been as it is from its last write
  /// until now. An outcome from that span then outlives a touch.
  void record_spans();
  /// Failing to costs only time, or makes an outcome stale.
  void save();

  struct Span {
    double from_ms = 0;
    double to_ms = 0;
    std::uint64_t content = 0;
  };
  struct Entry {
    std::uint64_t path = 0;
    FileState state = {};
    std::vector<Span> spans = {};
    std::string seen_as = {};  ///< Its path, once `record_spans` is to cover it.
    bool is_new = false;
  };

 private:
  Entry& entry_of(const std::string& path);
  /// With the names, for a folder.
  std::uint64_t whole_content_of(const std::string& path);

  std::unordered_map<std::uint64_t, Entry> entries_;
  bool is_read_ = false;
  bool has_news_ = false;
};

}  // namespace assay::detail
