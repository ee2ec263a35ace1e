#include "assay/seams/file_system.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

namespace assay {
namespace {

namespace fs = std::filesystem;
using detail::refuse_nul;
using detail::throw_file_error;

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using OpenStream = std::unique_ptr<std::FILE, CloseStream>;

OpenStream open_stream(const char* action, const fs::path& file, const char* mode) {
  refuse_nul(action, file);
  // The last letter keeps it from children.
#ifdef _WIN32
  OpenStream stream(_wfopen(file.c_str(), fs::path(std::string(mode) + 'N').c_str()));
#else
  OpenStream stream(std::fopen(file.c_str(), (std::string(mode) + 'e').c_str()));
#endif
  if (!stream) throw_file_error(action, file, errno);
  return stream;
}

void put_bytes(const fs::path& file, std::string_view bytes, const char* mode) {
  OpenStream stream = open_stream("write", file, mode);
  const bool written =
      bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) == bytes.size();
  if (!written || std::fclose(stream.release()) != 0) throw_file_error("write", file, errno);
}

}  // namespace

void detail::throw_file_error(const char* action, const fs::path& path, int error) {
  throw fs::filesystem_error(std::string("cannot ") + action, path,
                             std::error_code(error, std::generic_category()));
}

void detail::refuse_nul(const char* action, const fs::path& path) {
  if (path.native().find(fs::path::value_type()) != std::string::npos)
    throw_file_error(action, path, EINVAL);
}

void FileSystem::make_folders(const Path& folder) {
  Path reached;
  for (const Path& name : folder) {
    reached /= name;
    const std::optional<FileStatus> found = status(reached);
    if (!found || !found->is_folder) make_folder(reached);
  }
}

std::string RealFs::read(const Path& file) {
  const OpenStream stream = open_stream("read", file, "rb");
  std::string bytes;
  std::array<char, 65536> buffer;
  while (std::feof(stream.get()) == 0) {
    const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), stream.get());
    if (std::ferror(stream.get()) != 0) throw_file_error("read", file, errno);
    bytes.append(buffer.data(), count);
  }
  return bytes;
}

void RealFs::write(const Path& file, std::string_view bytes) { put_bytes(file, bytes, "wb"); }

void RealFs::append(const Path& file, std::string_view bytes) { put_bytes(file, bytes, "ab"); }

void RealFs::make_folder(const Path& folder) {
  refuse_nul("make the folder", folder);
  std::error_code error;
  if (!fs::create_directory(folder, error)) {
    throw_file_error("make the folder", folder, error ? error.value() : EEXIST);
  }
}

void RealFs::remove(const Path& path) {
  refuse_nul("remove", path);
  std::error_code error;
  if (!fs::remove(path, error))
    throw_file_error("remove", path, error ? error.default_error_condition().value() : ENOENT);
}

void RealFs::rename(const Path& from, const Path& to) {
  refuse_nul("rename", from);
  refuse_nul("rename to", to);
  fs::rename(from, to);
}

std::vector<std::string> RealFs::list(const Path& folder) {
  refuse_nul("list", folder);
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const auto name = entry.path().filename().u8string();
    names.emplace_back(name.begin(), name.end());
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::optional<FileStatus> RealFs::status(const Path& path) {
  refuse_nul("look at", path);
  const fs::file_status found = fs::status(path);
  if (!fs::exists(found)) return std::nullopt;
  return FileStatus{fs::is_directory(found), fs::is_regular_file(found) ? fs::file_size(path) : 0};
}

}  // namespace assay
