// Files with no disk. A property holds it to RealFs, so what passes here passes there.
#pragma once

#include <cstddef>
#include <memory>

#include "assay/seams/file_system.hpp"

namespace assay {

/// A FileSystem in memory, with the results and errors of a Linux disk. It starts as an empty
/// root folder, where relative paths start too. It has no links, owners, modes or times. Safe to
/// call from several threads.
class MemoryFs : public FileSystem {
 public:
  MemoryFs();
  ~MemoryFs() override;
  MemoryFs(const MemoryFs&) = delete;
  MemoryFs& operator=(const MemoryFs&) = delete;

  std::string read(const Path& file) override;
  void write(const Path& file, std::string_view bytes) override;
  void append(const Path& file, std::string_view bytes) override;
  void make_folder(const Path& folder) override;
  void remove(const Path& path) override;
  void rename(const Path& from, const Path& to) override;
  std::vector<std::string> list(const Path& folder) override;
  std::optional<FileStatus> status(const Path& path) override;

  /// From now on the files hold at most `bytes` in all. As on a full disk, a write that passes
  /// that keeps what fits and fails with ENOSPC.
  void set_capacity(std::size_t bytes);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace assay
