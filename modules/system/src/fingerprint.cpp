#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <ctime>
#include <thread>

#include "assay/base/format.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"

namespace assay::detail::os {

std::string fingerprint_of(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return {};
  std::string link;
  if (S_ISLNK(status.st_mode)) {
    std::array<char, PATH_MAX> target{};
    if (readlink(path.c_str(), target.data(), target.size() - 1) > 0) link = target.data();
    if (stat(path.c_str(), &status) != 0) return link;
  }
  if (!S_ISREG(status.st_mode)) return fmt::format("{} {}", link, status.st_mode);
  return fmt::format("{} {} {} {} {}.{} {}.{}", link, status.st_mode, status.st_ino, status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

std::string fingerprint_of_host_and_user() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("{} {}", host.data(), geteuid());
}

bool await_clock_tick(const std::string& path) {
  constexpr std::int64_t second = 1'000'000'000;
  constexpr std::int64_t longest_tick = second / 50;
  if (!is_regular_file(path)) return true;
  const std::int64_t changed = status_changed_ns(path).value_or(0);
  const auto age = [&] {
    timespec now{};
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return now.tv_sec * second + now.tv_nsec - changed;
  };
  // Some file systems count in whole seconds, or in twos.
  if (changed % second == 0) return age() > 2 * second;
  // A time further ahead is from another machine's clock, which no wait here says anything of.
  while (age() <= 0 && age() > -longest_tick)
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  return true;
}

}  // namespace assay::detail::os
