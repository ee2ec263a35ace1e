#include "proc.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail::os {

std::string read_proc(int id, std::string_view name) {
  const Descriptor file(open(fmt::format("/proc/{}/{}", id, name).c_str(), O_RDONLY | O_CLOEXEC));
  try {
    return file ? read_to_end(file.get()) : "";
  } catch (const Error&) {
    return "";
  }
}

std::int64_t proc_number(std::string_view text, std::string_view key) {
  const std::size_t at = text.find(key);
  if (at == std::string_view::npos) return 0;
  const std::string_view rest = trim(text.substr(at + key.size()));
  return static_cast<std::int64_t>(
      parse_unsigned(rest.substr(0, rest.find_first_of(" \n"))).value_or(0));
}

std::string path_of_descriptor(int descriptor) {
  return fmt::format("/proc/self/fd/{}", descriptor);
}

void close_from(int first) {
  if (syscall(SYS_close_range, first, ~0U, 0) == 0) return;
  for (long number = sysconf(_SC_OPEN_MAX); number >= first; --number) syscall(SYS_close, number);
}

std::vector<int> numbers_in(const std::string& folder) {
  std::vector<int> numbers;
  for (const std::string& name : list_folder(folder)) {
    if (const auto number = parse_unsigned(name)) numbers.push_back(static_cast<int>(*number));
  }
  return numbers;
}

}  // namespace assay::detail::os
