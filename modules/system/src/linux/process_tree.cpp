#include "assay/system/process_tree.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <set>
#include <thread>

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

void reap_all_but(int own, int options) {
  while (true) {
    siginfo_t info{};
    if (TEMP_FAILURE_RETRY(waitid(P_ALL, 0, &info, WEXITED | WNOWAIT | options)) != 0) return;
    if (info.si_pid == 0 || info.si_pid == own) return;
    waitpid(info.si_pid, nullptr, 0);
  }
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
  constexpr std::size_t state = 0, parent = 1, threads = 17, resident_pages = 21;
  return ProcessInfo{.id = id,
                     .parent = static_cast<int>(number(parent)),
                     .name = text.substr(open + 1, close - open - 1),
                     .zombie = columns[state] == "Z" && number(threads) <= 1,
                     .resident_bytes = number(resident_pages) * getpagesize()};
}

std::vector<int> processes_in(const std::string& folder) {
  std::vector<int> ids = numbers_in("/proc");
  std::erase_if(ids,
                [&](int id) { return read_proc_link(fmt::format("/proc/{}/cwd", id)) != folder; });
  return ids;
}

std::vector<ProcessInfo> all_processes() { return info_on(numbers_in("/proc")); }

std::vector<ProcessInfo> descendants(int root) { return descendants_among(all_processes(), root); }

std::vector<std::string> command_line_of(int id) { return read_proc_list(id, "cmdline"); }
std::vector<std::string> environment_of(int id) { return read_proc_list(id, "environ"); }

std::vector<OpenFile> open_files_of(int id) {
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
  closefrom(2);
  while (is_open_as(file.handle, 0)) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  std::array<char, 1 << 16> buffer{};
  for (ssize_t count = 0; (count = read(0, buffer.data(), buffer.size())) > 0;)
    write_all(1, {buffer.data(), static_cast<std::size_t>(count)});
  exit_now(0);
}

void adopt_orphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

void reap_orphans(int own) { reap_all_but(own, WNOHANG); }
void reap_orphans_until_end_of(int own) { reap_all_but(own, 0); }

bool has_children() {
  siginfo_t info{};
  return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

std::vector<ProcessInfo> kill_descendants() {
  std::vector<ProcessInfo> ended;
  std::set<int> seen;
  // One that is another user's, or stuck in the kernel, never goes; do not wait for ever.
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  const auto reap = [] {
    while (waitpid(-1, nullptr, WNOHANG | __WALL) > 0) {
    }
  };
  for (reap(); has_children() && std::chrono::steady_clock::now() < give_up; reap()) {
    for (ProcessInfo& process : descendants(getpid())) {
      if (process.zombie) continue;
      const bool is_new = seen.insert(process.id).second;
      if (const auto words = is_new ? command_line_of(process.id) : std::vector<std::string>();
          !words.empty()) {
        process.name = shell_command(words);
      }
      kill(process.id, SIGKILL);
      if (is_new) ended.push_back(std::move(process));
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return ended;
}

bool signal_group(int id, int number) { return id > 1 && killpg(id, number) == 0; }

void send_signal(int id, int number) {
  if (id > 0) kill(id, number);
}

int process_id() { return getpid(); }
int parent_id() { return getppid(); }

std::string own_executable() { return read_proc_link("/proc/self/exe"); }

int thread_count() {
  // A folder's links are its subfolders and two more.
  struct stat status {};
  return stat("/proc/self/task", &status) == 0 ? static_cast<int>(status.st_nlink) - 2 : 1;
}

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
