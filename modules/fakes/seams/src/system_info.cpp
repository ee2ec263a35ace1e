// Production code links this in builds that have no other part of Assay, so it calls the system
// itself.
#include "assay/seams/system_info.hpp"

#ifndef _WIN32
#include <pwd.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <thread>

namespace assay {

#ifdef _WIN32

namespace {

std::string variable_or_empty(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

std::string RealSys::host_name() { return variable_or_empty("COMPUTERNAME"); }

int RealSys::cpu_count() {
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

std::string RealSys::user() { return variable_or_empty("USERNAME"); }

#else

std::string RealSys::host_name() {
  utsname names{};
  if (::uname(&names) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot get the host's name");
  }
  return names.nodename;
}

int RealSys::cpu_count() {
#ifdef CPU_COUNT
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(::sysconf(_SC_NPROCESSORS_ONLN)));
}

std::string RealSys::user() {
  const uid_t id = ::geteuid();
  passwd entry{};
  passwd* found = nullptr;
  std::string buffer(1024, '\0');
  while (::getpwuid_r(id, &entry, buffer.data(), buffer.size(), &found) == ERANGE) {
    buffer.resize(buffer.size() * 2);
  }
  return found != nullptr ? entry.pw_name : std::to_string(id);
}

#endif

}  // namespace assay
