#include "assay/system/identity.hpp"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

std::string host_name() {
  utsname names{};
  if (::uname(&names) != 0) throw_errno("get", "the host's name");
  return names.nodename;
}

std::string user_name() {
  const uid_t user = ::geteuid();
  passwd entry{};
  passwd* found = nullptr;
  std::string buffer(1024, '\0');
  while (::getpwuid_r(user, &entry, buffer.data(), buffer.size(), &found) == ERANGE) {
    buffer.resize(buffer.size() * 2);
  }
  return found != nullptr ? entry.pw_name : std::to_string(user);
}

}  // namespace assay::detail::os
