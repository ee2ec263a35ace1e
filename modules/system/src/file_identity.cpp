#include "file_identity.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <map>
#include <optional>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"

namespace assay::detail::os {
namespace {

using Attributes = std::map<std::string, std::string>;

/// An ACL is one of them. Nothing when some cannot be read.
std::optional<Attributes> attributes_of(int file) {
  std::string buffer(XATTR_LIST_MAX, '\0');
  const ssize_t listed = flistxattr(file, buffer.data(), buffer.size());
  if (listed < 0) return errno == ENOTSUP ? std::optional(Attributes()) : std::nullopt;
  const std::string names = buffer.substr(0, static_cast<std::size_t>(listed));
  Attributes found;
  for (const std::string_view listed_name : split(names, '\0')) {
    const std::string name(listed_name);
    if (name.empty()) continue;
    const ssize_t size = fgetxattr(file, name.c_str(), buffer.data(), buffer.size());
    if (size < 0) return std::nullopt;
    found[name] = buffer.substr(0, static_cast<std::size_t>(size));
  }
  return found;
}

bool copy_attributes(int from, int to) {
  const std::optional<Attributes> wanted = attributes_of(from);
  const std::optional<Attributes> inherited = attributes_of(to);
  if (!wanted || !inherited) return false;
  for (const auto& [name, value] : *inherited) {
    if (!wanted->contains(name) && fremovexattr(to, name.c_str()) != 0) return false;
  }
  return std::ranges::all_of(*wanted, [&](const Attributes::value_type& attribute) {
    const auto& [name, value] = attribute;
    return std::ranges::count(*inherited, attribute) > 0 ||
           fsetxattr(to, name.c_str(), value.data(), value.size(), 0) == 0;
  });
}

class HeldSignals {
 public:
  HeldSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

 private:
  sigset_t before_{};
};

bool put_whole(int file, std::string_view bytes) {
  return lseek(file, 0, SEEK_SET) == 0 && write_all(file, bytes) &&
         ftruncate(file, static_cast<off_t>(bytes.size())) == 0 && fdatasync(file) == 0;
}

}  // namespace

bool take_identity(int file, const std::string& path, const struct stat& old) {
  const Descriptor original(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat made {};
  if (old.st_nlink != 1 || !original || fstat(file, &made) != 0) return false;
  const bool has_owner = made.st_uid == old.st_uid && made.st_gid == old.st_gid;
  return (has_owner || fchown(file, old.st_uid, old.st_gid) == 0) &&
         copy_attributes(original.get(), file) && fchmod(file, old.st_mode & 07777) == 0;
}

void rewrite_in_place(const std::string& path, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  if (!file) throw_errno("write", path);
  const std::string old = read_to_end(file.get(), path);
  const std::string spare_path = path + ".assay-old";

  const HeldSignals held;
  const Descriptor spare(open(spare_path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!spare && errno == EEXIST) {
    throw error(
        "cannot write {}: an earlier write was cut off. Compare it with {}, and delete that", path,
        spare_path);
  }
  if (!spare) throw_errno("write", spare_path);
  const bool is_spared = put_whole(spare.get(), old);
  const bool is_written = is_spared && put_whole(file.get(), bytes);
  const int reason = errno;
  if (is_spared && !is_written && !put_whole(file.get(), old)) {
    throw error("cannot write {}, nor restore it: its old bytes are in {}", path, spare_path);
  }
  unlink(spare_path.c_str());
  errno = reason;
  if (!is_written) throw_errno("write", path);
}

}  // namespace assay::detail::os
