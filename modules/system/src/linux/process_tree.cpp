#include "assay/system/process_tree.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <thread>

#include "../process_calls.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/process.hpp"
#include "proc.hpp"

namespace assay::detail::os {
namespace {

std::vector<std::string> read_proc_list(int id, std::string_view name) {
  const std::string text = read_proc(id, name);
  auto parts = split(text, '\0');
  if (parts.back().empty()) parts.pop_back();
  return {parts.begin(), parts.end()};
}

std::string read_proc_link(const std::string& path) {
  std::array<char, PATH_MAX> target;
  const ssize_t size = readlink(path.c_str(), target.data(), target.size());
  return {target.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

}  // namespace

std::optional<ProcessInfo> process_info(int id) {
  // "id (name) state parent ...", where the name may hold anything.
  const std::string text = read_proc(id, "stat");
  const std::size_t open = text.find('(');
  const std::size_t close = text.rfind(") ");
  if (close == std::string::npos) return std::nullopt;
  const auto columns = split(std::string_view(text).substr(close + 2), ' ');
  const auto number = [&](std::size_t column) {
    return static_cast<std::int64_t>(parse_unsigned(columns.at(column)).value_or(0));
  };
  constexpr std::size_t state = 0, parent = 1, group = 2, threads = 17, resident_pages = 21;
  return ProcessInfo{.id = id,
                     .parent = static_cast<int>(number(parent)),
                     .group = static_cast<int>(number(group)),
                     .name = text.substr(open + 1, close - open - 1),
                     .zombie = columns[state] == "Z" && number(threads) <= 1,
                     .resident_bytes = number(resident_pages) * getpagesize()};
}

std::vector<int> process_ids() { return numbers_in("/proc"); }

// One that has ended but was never reaped has no executable.
bool is_running(int id) { return access(fmt::format("/proc/{}/exe", id).c_str(), F_OK) == 0; }

std::string working_folder_of(int id) { return read_proc_link(fmt::format("/proc/{}/cwd", id)); }

std::int64_t own_share_of_memory(const ProcessInfo& process) {
  return proc_number(read_proc(process.id, "smaps_rollup"), "\nPss:") * 1024;
}

std::vector<std::string> own_command_line() { return command_line_of(getpid()); }

std::vector<std::string> command_line_of(int id) { return read_proc_list(id, "cmdline"); }
std::vector<std::string> environment_of(int id) { return read_proc_list(id, "environ"); }

std::optional<std::vector<OpenFile>> open_files_of(int id) {
  const std::string folder = fmt::format("/proc/{}/fd", id);
  std::vector<OpenFile> files;
  for (const int number : numbers_in(folder)) {
    const std::string handle = fmt::format("{}/{}", folder, number);
    files.push_back({read_proc_link(handle), handle});
  }
  return files;
}

void copy_when_closed(const OpenFile& file, const std::string& path) {
  const Descriptor from(open(file.handle.c_str(), O_RDONLY | O_CLOEXEC));
  const Descriptor to(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  const int copier = from && to && flock(to.get(), LOCK_EX) == 0 ? fork() : -1;
  if (copier < 0) throw_errno("make", path);
  if (copier > 0) return;
  // Others wait for the pipes and locks that this process has inherited.
  dup2(from.get(), 0);
  dup2(to.get(), 1);
  close_from(2);
  while (is_open_as(file.handle, 0)) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  std::array<char, 1 << 16> buffer{};
  for (ssize_t count = 0; (count = read(0, buffer.data(), buffer.size())) > 0;)
    write_all(1, {buffer.data(), static_cast<std::size_t>(count)});
  exit_now(0);
}

std::string own_executable() { return read_proc_link("/proc/self/exe"); }

int processor_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

bool under_debugger() {
  const auto tracer = static_cast<int>(proc_number(read_proc(getpid(), "status"), "\nTracerPid:"));
  if (tracer == 0) return false;
  const std::string name = read_proc(tracer, "comm");
  for (const char* recorder : {"strace\n", "ltrace\n", "kcov\n", "rr\n"}) {
    if (name == recorder) return false;
  }
  // Whoever asks gdb for the program's status wants a verdict.
  return std::ranges::none_of(command_line_of(tracer), [](const std::string& word) {
    return word.ends_with("-return-child-result");
  });
}

}  // namespace assay::detail::os
