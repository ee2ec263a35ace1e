// MemoryFs against the disk: any history of calls gives the same results, errors included.
#include <gtest/gtest.h>

#include <array>
#include <ostream>

#include "assay/base/text.hpp"
#include "assay/fakes.hpp"
#include "assay/property.hpp"

namespace {

enum class Verb { write, make_folder, rename, remove, append, read, list, status };
constexpr std::array verb_names = {"write",  "make_folder", "rename", "remove",
                                   "append", "read",        "list",   "status"};

struct FsCall {
  Verb verb;
  std::string path;
  std::string other;  ///< The bytes to write, or the path to rename to.

  friend std::ostream& operator<<(std::ostream& out, const FsCall& call) {
    return out << verb_names.at(static_cast<std::size_t>(call.verb)) << "(\"" << call.path
               << "\", \"" << call.other << "\")";
  }
};

/// Few names, so that calls meet. ".." never climbs out of the folder that the path starts in.
std::string any_path(assay::Choices& c) {
  std::string path = c.boolean() ? "/b" : "/a";
  int depth = 1;
  while (c.integer(0, 2) == 2) {
    const std::vector<std::string> names = {"a", "b", "a",  "b",
                                            "",  ".", "..", std::string(256, 'n')};
    const std::string name = c.choose(names);
    if (name == ".." && depth == 0) continue;
    if (!name.empty() && name != ".") depth += name == ".." ? -1 : 1;
    path += "/" + name;
  }
  return path;
}

FsCall any_call(assay::Choices& c) {
  FsCall call{static_cast<Verb>(c.choose(std::vector{0, 1, 1, 1, 2, 2, 2, 3, 4, 5, 6, 7})), "", ""};
  call.path = any_path(c);
  if (call.verb == Verb::rename) call.other = any_path(c);
  if (call.verb == Verb::write || call.verb == Verb::append) call.other = c.string(3, "xyz");
  return call;
}

std::string perform(assay::FileSystem& files, const std::string& home, const FsCall& call) {
  const std::string path = home + call.path;
  switch (call.verb) {
    case Verb::write:
      return files.write(path, call.other), "";
    case Verb::append:
      return files.append(path, call.other), "";
    case Verb::make_folder:
      return files.make_folder(path), "";
    case Verb::rename:
      return files.rename(path, home + call.other), "";
    case Verb::remove:
      return files.remove(path), "";
    case Verb::read:
      return files.read(path);
    case Verb::list:
      return assay::detail::join(files.list(path), " ");
    case Verb::status:
      break;
  }
  const auto status = files.status(path);
  return !status ? "nothing" : status->is_folder ? "folder" : std::to_string(status->size);
}

std::string whole_tree(assay::FileSystem& files, const std::string& path) {
  if (!files.status(path).value().is_folder) return "'" + files.read(path) + "'";
  std::string tree = "{";
  for (const std::string& name : files.list(path))
    tree += name + whole_tree(files, path + "/" + name);
  return tree + "}";
}

/// Linux versions differ on which wins when a file is renamed onto a folder above it, with a "/".
bool error_depends_on_version(const FsCall& call, int error) {
  return call.verb == Verb::rename && (call.path.ends_with('/') || call.other.ends_with('/')) &&
         (error == ENOTDIR || error == ENOTEMPTY);
}

std::string observe(assay::FileSystem& files, const std::string& home, const FsCall& call) {
  std::string result;
  try {
    result = perform(files, home, call);
  } catch (const std::filesystem::filesystem_error& error) {
    const bool either = error_depends_on_version(call, error.code().value());
    result = either ? "Not a directory, or not empty" : error.code().message();
    assay::label(result);
  }
  return result + ", leaving " + whole_tree(files, home);
}

std::vector<FsCall> any_history(assay::Choices& c) { return c.list(10, 40, any_call); }

TEST_PROPERTY(MemoryFs, AgreesWithTheDisk, (const std::vector<FsCall>& history),
              .generator = any_history, .cases = 200) {
  const std::string home = assay::temp_dir();
  assay::MemoryFs memory;
  memory.make_folders(home);
  assay::RealFs disk;
  for (const FsCall& call : history) {
    ASSERT_EQ(observe(memory, home, call), observe(disk, home, call)) << call;
  }
}

}  // namespace
