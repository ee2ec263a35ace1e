// The recorder's side that follows the bytes of files. recorder_names.cpp follows their names.
#include "recorder.hpp"

#include <algorithm>
#include <array>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/open_files.hpp"
#include "assay/system/stack_trace.hpp"

namespace assay::detail {
namespace {

constexpr const char* unseen_call = "a mapping or another process";

std::string read_whole(int file) {
  const std::int64_t size = os::status_of(file).value_or(os::EntryStatus()).size;
  if (static_cast<std::uint64_t>(size) > Recorder::capacity) {
    throw error("the action changes a file of over {} MiB", Recorder::capacity >> 20);
  }
  return os::read_open_file(file, 0, static_cast<std::size_t>(size));
}

}  // namespace

Recorder::Recorder(std::string folder) : folder_(std::move(folder)) {
  add_inode(os::status_of(folder_).value(), {});
  live(0).path = ".";
  std::vector<NameChange> none;
  scan_folder(0, true, unseen_call, none);
  spent_ = 0;
}

void Recorder::spend(std::uint64_t bytes) {
  constexpr std::uint64_t overhead = 1024;
  spent_ += bytes + overhead;
  if (spent_ <= capacity) return;
  throw error("{} over {} MiB, counting 1 KiB for each file and call",
              recording_.calls.empty() ? "the folder holds" : "the action writes", capacity >> 20);
}

int Recorder::add_inode(const os::EntryStatus& status, std::string bytes) {
  recording_.inodes.push_back({status.kind, status.mode, std::move(bytes)});
  live_.push_back({recording_.inodes.back()});
  return known_[{status.device, status.id}] = static_cast<int>(live_.size()) - 1;
}

// A file outside the folder is followed too, since it may be moved in.
int Recorder::inode_of(const FileEvent& event) {
  const os::EntryStatus status = os::status_of(event.file).value_or(os::EntryStatus());
  const auto found = known_.find({status.device, status.id});
  if (found != known_.end() && live(found->second).inode.kind == status.kind) return found->second;
  if (status.kind != os::EntryStatus::Kind::file) return no_inode;
  std::string before = read_whole(event.file);
  if (event.size > 0 && event.at + event.size == before.size()) {
    before.resize(static_cast<std::size_t>(event.at));
  }
  spend(before.size());
  return add_inode(status, std::move(before));
}

void Recorder::hear(const FileEvent& event) {
  using Kind = FileEvent::Kind;
  if (event.kind == Kind::opened) {
    // A new file may get the number of one that was removed.
    const os::EntryStatus status = os::status_of(event.file).value_or(os::EntryStatus());
    const auto found = known_.find({status.device, status.id});
    if (found != known_.end() && status.size == 0 && !live(found->second).is_named) {
      known_.erase(found);
    }
    scan(event.call, 1);
  } else if (event.kind == Kind::renamed) {
    scan(event.call, 2);
  } else if (event.kind == Kind::synced_all) {
    catch_up_with_all();
    add({RecordedCall::Kind::sync_all}, event.call);
  } else if (event.kind == Kind::synced_mapping) {
    const std::string path = os::file_mapped_at(event.mapping);
    const os::EntryStatus status = os::status_of(path).value_or(os::EntryStatus());
    if (const auto found = known_.find({status.device, status.id}); found != known_.end()) {
      catch_up(found->second, os::read_file(path), unseen_call);
      add({RecordedCall::Kind::sync, found->second}, event.call);
    }
  } else if (const int inode = inode_of(event); inode != no_inode) {
    hear_of(inode, event);
  }
}

void Recorder::hear_of(int inode, const FileEvent& event) {
  using Kind = FileEvent::Kind;
  if (event.kind == Kind::resized) return catch_up(inode, read_whole(event.file), event.call);
  if (event.kind == Kind::synced) {
    live(inode).inode.kind == os::EntryStatus::Kind::file
        ? catch_up(inode, read_whole(event.file), unseen_call)
        : scan(unseen_call, 0);
    return add({RecordedCall::Kind::sync, inode}, event.call);
  }
  spend(event.at - std::min<std::uint64_t>(event.at, live(inode).inode.bytes.size()));
  const auto at = static_cast<std::size_t>(event.at);
  add({RecordedCall::Kind::write, inode, at,
       os::read_open_file(event.file, at, static_cast<std::size_t>(event.size))},
      event.call);
  if (event.kind == Kind::wrote_and_synced) {
    add({RecordedCall::Kind::sync_last_write, inode}, event.call);
  }
}

void Recorder::catch_up(int inode, const std::string& now, const char* call) {
  const std::string& known = live(inode).inode.bytes;
  if (known.size() != now.size()) add({RecordedCall::Kind::resize, inode, now.size()}, call);
  const auto first = std::mismatch(now.begin(), now.end(), known.begin()).first;
  if (first == now.end()) return;
  const auto last = std::mismatch(now.rbegin(), now.rend(), known.rbegin()).first.base();
  add({RecordedCall::Kind::write, inode, static_cast<std::size_t>(first - now.begin()),
       std::string(first, last)},
      call);
}

void Recorder::catch_up_with_all() {
  scan(unseen_call, 0);
  for (int inode = 0; inode < std::ssize(live_); ++inode) {
    if (!live(inode).is_named || live(inode).inode.kind != os::EntryStatus::Kind::file) continue;
    catch_up(inode, os::read_file(folder_ + "/" + live(inode).path), unseen_call);
  }
}

void Recorder::add(RecordedCall call, const char* function) {
  using Kind = RecordedCall::Kind;
  call.function = function;
  std::array<char, 2048> trace;
  if (call.function != unseen_call) call.trace = os::take_stack_trace(trace);
  spend(call.bytes.size() + call.trace.size());
  if (call.inode != no_inode) {
    Live& file = live(call.inode);
    call.effect = file.path.empty()  ? "a file that was not yet in the folder"
                  : file.path == "." ? "the folder"
                                     : file.path;
    if (call.kind == Kind::write) {
      write_into(file.inode.bytes, call.at, call.bytes);
      call.effect =
          fmt::format("{} at {} of {}", counted(call.bytes.size(), "byte"), call.at, call.effect);
    } else if (call.kind == Kind::resize) {
      spend(call.at - std::min(call.at, file.inode.bytes.size()));
      file.inode.bytes.resize(call.at);
      call.effect += fmt::format(" gets the size {}", call.at);
    }
  }
  recording_.calls.push_back(std::move(call));
}

Recording Recorder::finish() && {
  catch_up_with_all();
  std::erase_if(recording_.calls, [&](const RecordedCall& call) {
    return call.inode != no_inode && live(call.inode).path.empty();
  });
  return std::move(recording_);
}

}  // namespace assay::detail
