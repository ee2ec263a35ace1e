// Job objects stand in for both process groups and the adoption of orphans.
#include "assay/system/process_tree.hpp"

#include "win32.hpp"
// Not before windows.h.
#include <psapi.h>
#include <winternl.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "../process_calls.hpp"
#include "assay/base/text.hpp"
#include "assay/system/command_line.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/memory.hpp"
#include "assay/system/process.hpp"

namespace assay::detail::os {

namespace {

Descriptor open_process(int id, DWORD access = 0) {
  return own_handle(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | SYNCHRONIZE | access, FALSE,
                                static_cast<DWORD>(id)));
}

/// The layout of the documented PROCESS_BASIC_INFORMATION, whose names differ among the headers.
struct BasicFacts {
  std::intptr_t status;
  const PEB* block;
  std::array<std::uintptr_t, 3> unused;
  std::uintptr_t parent;
};

BasicFacts basic_facts_of(HANDLE process) {
  BasicFacts facts{};
  NtQueryInformationProcess(process, ProcessBasicInformation, &facts, sizeof facts, nullptr);
  return facts;
}

std::uint64_t start_time_of(const Descriptor& process) {
  std::array<FILETIME, 4> times{};
  GetProcessTimes(handle_of(process), times.data(), &times[1], &times[2], &times[3]);
  return std::uint64_t{times[0].dwHighDateTime} << 32U | times[0].dwLowDateTime;
}

std::string executable_of(HANDLE process) {
  std::wstring path(1024, L'\0');
  auto size = static_cast<DWORD>(path.size());
  return QueryFullProcessImageNameW(process, 0, path.data(), &size) ? narrowed({path.data(), size})
                                                                    : "";
}

/// The start of what a process keeps of how it was started.
struct StartParameters {
  std::array<ULONG, 4> sizes_and_flags;
  std::array<void*, 5> console_and_streams;
  UNICODE_STRING folder;
  HANDLE folder_handle;
  UNICODE_STRING library_path;
  UNICODE_STRING executable;
  UNICODE_STRING command_line;
};

/// Empty when the process keeps it to itself.
std::string start_parameter_of(int id, UNICODE_STRING StartParameters::*which) {
  const Descriptor process = open_process(id, PROCESS_VM_READ);
  if (!process) return {};
  const auto read = [&](const void* address, void* to, std::size_t size) {
    return ReadProcessMemory(handle_of(process), address, to, size, nullptr) != FALSE;
  };
  PEB block{};
  StartParameters parameters{};
  if (!read(basic_facts_of(handle_of(process)).block, &block, sizeof block) ||
      !read(block.ProcessParameters, &parameters, sizeof parameters))
    return {};
  const UNICODE_STRING& remote = parameters.*which;
  std::wstring text(remote.Length / sizeof(wchar_t), L'\0');
  return read(remote.Buffer, text.data(), remote.Length) ? narrowed(text) : "";
}

std::vector<int> members_of(HANDLE job) {
  struct {
    JOBOBJECT_BASIC_PROCESS_ID_LIST list;
    std::array<ULONG_PTR, 1024> more;
  } answer{};
  QueryInformationJobObject(job, JobObjectBasicProcessIdList, &answer, sizeof answer, nullptr);
  std::vector<int> ids;
  for (const ULONG_PTR id :
       std::span(&answer.list.ProcessIdList[0], answer.list.NumberOfProcessIdsInList))
    ids.push_back(static_cast<int>(id));
  return ids;
}

/// Holds this process and all below it. Only its end closes this.
HANDLE own_job = nullptr;

std::vector<int> adopted() {
  std::vector<int> ids = own_job != nullptr ? members_of(own_job) : std::vector<int>();
  std::erase(ids, process_id());
  return ids;
}

struct Groups {
  std::mutex mutex;
  std::map<int, Descriptor> jobs;
};

Groups& groups() {
  static auto* const instance = new Groups();
  return *instance;
}

}  // namespace

std::vector<int> process_ids() {
  std::vector<DWORD> ids;
  DWORD bytes = 0;
  do {
    ids.resize(2 * ids.size() + 1024);
    K32EnumProcesses(ids.data(), static_cast<DWORD>(ids.size() * sizeof(DWORD)), &bytes);
  } while (bytes == ids.size() * sizeof(DWORD));
  return {ids.data(), ids.data() + bytes / sizeof(DWORD)};
}

bool is_running(int id) {
  const Descriptor process = open_process(id);
  return process ? WaitForSingleObject(handle_of(process), 0) == WAIT_TIMEOUT
                 : GetLastError() == ERROR_ACCESS_DENIED;
}

std::optional<ProcessInfo> process_info(int id) {
  const Descriptor process = open_process(id);
  if (!process) return std::nullopt;
  const auto parent_id = static_cast<int>(basic_facts_of(handle_of(process)).parent);
  // The id of a parent that has ended may be a younger process's by now.
  const Descriptor parent = open_process(parent_id);
  const bool has_parent = parent && start_time_of(parent) <= start_time_of(process);
  const std::string name = file_name(executable_of(handle_of(process)));
  PROCESS_MEMORY_COUNTERS memory{};
  K32GetProcessMemoryInfo(handle_of(process), &memory, sizeof memory);
  return ProcessInfo{.id = id,
                     .parent = has_parent ? parent_id : 0,
                     .name = name.substr(0, name.rfind('.')),
                     .zombie = WaitForSingleObject(handle_of(process), 0) != WAIT_TIMEOUT,
                     .resident_bytes = static_cast<std::int64_t>(memory.WorkingSetSize)};
}

std::int64_t own_share_of_memory(const ProcessInfo& process) { return process.resident_bytes; }

// A child's peak does not start from its parent's here.
std::int64_t own_peak_memory_bytes() { return 0; }

std::string working_folder_of(int id) {
  const std::string folder = start_parameter_of(id, &StartParameters::folder);
  return folder.empty() ? folder : absolute_path(folder);
}

std::vector<std::string> command_line_of(int id) {
  return split_command_line(start_parameter_of(id, &StartParameters::command_line));
}

std::vector<std::string> own_command_line() {
  return split_command_line(narrowed(GetCommandLineW()));
}

// A supervisor's processes end with it, so none has to be found by its variables.
std::vector<std::string> environment_of(int /*id*/) { return {}; }

void adopt_orphans() {
  if (own_job != nullptr) return;
  own_job = CreateJobObjectW(nullptr, nullptr);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(own_job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(own_job, GetCurrentProcess());
}

void reap_orphans(int /*own*/) {}

void reap_orphans_until_end_of(int /*own*/) {}

bool has_children() { return !adopted().empty(); }

std::vector<ProcessInfo> kill_descendants(int /*group*/) {
  return kill_all([]() -> std::optional<std::vector<ProcessInfo>> {
    std::vector<ProcessInfo> left = info_on(adopted());
    // The system starts that one for a process that has no console.
    std::erase_if(left, [](const ProcessInfo& process) {
      return process.zombie || process.name == "conhost";
    });
    return left.empty() ? std::nullopt : std::optional(std::move(left));
  });
}

void start_group(HANDLE process, int id) {
  Descriptor job = own_handle(CreateJobObjectW(nullptr, nullptr));
  AssignProcessToJobObject(handle_of(job), process);
  const std::scoped_lock lock(groups().mutex);
  std::erase_if(groups().jobs,
                [](const auto& group) { return members_of(handle_of(group.second)).empty(); });
  groups().jobs[id] = std::move(job);
}

bool signal_group(int id, int number) {
  const std::scoped_lock lock(groups().mutex);
  const auto group = groups().jobs.find(id);
  if (group == groups().jobs.end()) return false;
  const std::vector<int> members = members_of(handle_of(group->second));
  if (number == kill_signal) TerminateJobObject(handle_of(group->second), exit_code_for(number));
  for (const int member : number != 0 && number != kill_signal ? members : std::vector<int>())
    send_signal(member, number);
  return !members.empty();
}

void send_signal(int id, int number) {
  if (id <= 0 || notify(id, number)) return;
  if (const Descriptor process = open_process(id, PROCESS_TERMINATE))
    TerminateProcess(handle_of(process), exit_code_for(number));
}

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

int parent_id() { return static_cast<int>(basic_facts_of(GetCurrentProcess()).parent); }

std::string own_executable() {
  static const auto* const path = [] {
    std::wstring name(32768, L'\0');
    name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
    return new std::string(absolute_path(narrowed(name)));
  }();
  return *path;
}

bool under_debugger() { return IsDebuggerPresent() != FALSE; }

}  // namespace assay::detail::os
