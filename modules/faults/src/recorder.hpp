// Records what file calls do to a folder. It does not interpret their arguments: after each call it
// looks at what has changed. So a change that no hook told of is noticed too, and is never taken
// for durable.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "assay/faults/meter.hpp"
#include "recording.hpp"

namespace assay::detail {

class Recorder {
 public:
  /// The most bytes that the folder may hold, and the most that the calls may add.
  static constexpr std::size_t capacity = std::size_t{32} << 20;

  /// Reads the folder. This and the other members throw Error for what cannot be recorded.
  explicit Recorder(std::string folder);

  void hear(const FileEvent& event);
  /// With only the calls that concern the folder.
  Recording finish() &&;

 private:
  using Identity = std::pair<std::uint64_t, std::uint64_t>;
  /// An inode as it is now.
  struct Live {
    Inode inode;
    std::string path = {};  ///< Its latest in the folder; empty if it has had none.
    bool is_named = false;
  };

  int inode_at(const std::string& path, const os::EntryStatus& status);
  int inode_of(const FileEvent& event);
  void hear_of(int inode, const FileEvent& event);
  int add_inode(const os::EntryStatus& status, std::string bytes);
  Live& live(int inode) { return live_[static_cast<std::size_t>(inode)]; }
  void spend(std::uint64_t bytes);

  /// Records the changes of names and sizes as those of `call`, which can change `most` names.
  void scan(const char* call, std::size_t most);
  void scan_folder(int folder, bool is_new, const char* call, std::vector<NameChange>& changes);
  std::string describe(const std::vector<NameChange>& changes);
  /// Records whatever makes the file's bytes `now`.
  void catch_up(int inode, const std::string& now, const char* call);
  void catch_up_with_all();
  void add(RecordedCall call, const char* function);

  std::string folder_;
  Recording recording_;
  std::vector<Live> live_;
  std::map<Identity, int> known_;
  std::uint64_t spent_ = 0;
};

}  // namespace assay::detail
