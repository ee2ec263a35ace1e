#include "proc.hpp"

#include <fcntl.h>

#include <algorithm>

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

bool is_running(std::uint64_t id) {
  return access(fmt::format("/proc/{}/exe", id).c_str(), F_OK) == 0;
}

std::vector<int> numbers_in(const std::string& folder) {
  std::vector<int> numbers;
  for (const std::string& name : list_folder(folder)) {
    if (const auto number = parse_unsigned(name)) numbers.push_back(static_cast<int>(*number));
  }
  return numbers;
}

std::vector<ProcessInfo> info_on(const std::vector<int>& ids) {
  std::vector<ProcessInfo> processes;
  for (const int id : ids) {
    if (auto info = process_info(id)) processes.push_back(std::move(*info));
  }
  return processes;
}

std::vector<ProcessInfo> descendants_among(const std::vector<ProcessInfo>& processes, int root) {
  std::vector<ProcessInfo> found;
  const auto add_children = [&](int parent) {
    std::ranges::copy_if(processes, std::back_inserter(found),
                         [&](const ProcessInfo& process) { return process.parent == parent; });
  };
  add_children(root);
  // An id that was reused while they were read can make a circle.
  for (std::size_t i = 0; i < found.size() && i < processes.size(); ++i) add_children(found[i].id);
  return found;
}

}  // namespace assay::detail::os
