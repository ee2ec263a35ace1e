#include "assay/system/process.hpp"

#include "win32.hpp"
// Not before windows.h.
#include <psapi.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "../process_calls.hpp"
#include "assay/base/format.hpp"
#include "assay/system/command_line.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/inheritance.hpp"

namespace assay::detail::os {

namespace {

/// A copy that a child can inherit.
Descriptor stream_for_child(int wanted, int own) {
  Descriptor nothing;
  if (wanted == Spawn::null) {
    nothing = own_handle(CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE,
                                     FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING, 0,
                                     nullptr));
  }
  const int from = nothing ? nothing.get() : wanted == Spawn::inherit ? own : wanted;
  HANDLE copy = nullptr;
  if (GetFileType(handle_of(from)) != FILE_TYPE_UNKNOWN)
    DuplicateHandle(GetCurrentProcess(), handle_of(from), GetCurrentProcess(), &copy, 0, TRUE,
                    DUPLICATE_SAME_ACCESS);
  return copy == nullptr && wanted != Spawn::null ? stream_for_child(Spawn::null, own)
                                                  : own_handle(copy);
}

/// The child inherits the handles that it is meant to, and none that another thread has open.
class Startup {
 public:
  explicit Startup(const Spawn& how)
      : streams_{stream_for_child(how.input, 0), stream_for_child(how.output, standard_output),
                 stream_for_child(how.errors, standard_errors)} {
    for (const Descriptor& stream : streams_) handles_.push_back(handle_of(stream));
    for (const int descriptor : how.shared) {
      SetHandleInformation(handles_.emplace_back(handle_of(descriptor)), HANDLE_FLAG_INHERIT,
                           HANDLE_FLAG_INHERIT);
    }
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    attributes_.resize(size);
    info_.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes_.data());
    InitializeProcThreadAttributeList(info_.lpAttributeList, 1, 0, &size);
    UpdateProcThreadAttribute(info_.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                              handles_.data(), handles_.size() * sizeof(HANDLE), nullptr, nullptr);
    info_.StartupInfo.cb = sizeof info_;
    info_.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    info_.StartupInfo.hStdInput = handles_[0];
    info_.StartupInfo.hStdOutput = handles_[1];
    info_.StartupInfo.hStdError = handles_[2];
  }
  ~Startup() { DeleteProcThreadAttributeList(info_.lpAttributeList); }
  Startup(const Startup&) = delete;
  Startup& operator=(const Startup&) = delete;

  STARTUPINFOW* info() { return &info_.StartupInfo; }

 private:
  std::array<Descriptor, 3> streams_;
  std::vector<HANDLE> handles_;
  std::vector<char> attributes_;
  STARTUPINFOEXW info_{};
};

std::wstring environment_block(const EnvironmentChanges& changes) {
  std::vector<std::wstring> entries;
  for (const std::string& entry : environment_with(changes)) entries.push_back(widened(entry));
  std::ranges::sort(entries, [](const std::wstring& a, const std::wstring& b) {
    return _wcsicmp(a.c_str(), b.c_str()) < 0;
  });
  std::wstring block;
  for (const std::wstring& entry : entries) block.append(entry).append(1, L'\0');
  return block.append(1, L'\0');
}

/// The arguments of a batch file go through cmd.exe, which no quoting keeps from acting on these.
void refuse_commands_in_arguments(const std::string& program,
                                  const std::vector<std::string>& words) {
  const std::string ending = program.substr(std::min(program.rfind('.'), program.size()));
  if (_stricmp(ending.c_str(), ".bat") != 0 && _stricmp(ending.c_str(), ".cmd") != 0) return;
  for (const std::string& word : words) {
    if (word.find_first_of("\"%^&|<>!\r\n") != std::string::npos)
      throw error("cannot start {}: cmd.exe would act on a character in the argument {}", program,
                  word);
  }
}

struct LastStatic {
  LastStatic() = default;
  LastStatic(const LastStatic&) = delete;
  LastStatic& operator=(const LastStatic&) = delete;
  ~LastStatic() { call_last_handlers(); }
};

#ifdef _MSC_VER
#pragma warning(suppress : 4073)
#pragma init_seg(lib)
const LastStatic last_static;
#else
[[gnu::init_priority(101)]] const LastStatic last_static;
#endif

}  // namespace

int signal_for(DWORD code) {
  constexpr int trap = 5;
  constexpr int abort = 6;
  constexpr DWORD failed_fast = 0xC0000409;
  constexpr DWORD damaged_heap = 0xC0000374;
  if ((code & ~0xFFU) == exit_code_for(0)) return static_cast<int>(code & 0xFFU);
  if (code == CONTROL_C_EXIT) return SIGINT;
  if (code == EXCEPTION_BREAKPOINT) return trap;
  if (code == failed_fast || code == damaged_heap) return abort;
  if (code == EXCEPTION_ILLEGAL_INSTRUCTION || code == EXCEPTION_PRIV_INSTRUCTION) return SIGILL;
  if (code >= EXCEPTION_FLT_DENORMAL_OPERAND && code <= EXCEPTION_INT_OVERFLOW) return SIGFPE;
  const bool is_of_memory = code == EXCEPTION_ACCESS_VIOLATION ||
                            code == EXCEPTION_STACK_OVERFLOW || code == EXCEPTION_IN_PAGE_ERROR;
  return is_of_memory ? SIGSEGV : 0;
}

int Child::exit_descriptor() { return exit_descriptor_ ? exit_descriptor_->get() : -1; }

std::optional<ExitStatus> Child::ask_for_status(bool waits) {
  const HANDLE process = handle_of(exit_descriptor());
  if (WaitForSingleObject(process, waits ? INFINITE : 0) == WAIT_TIMEOUT) return std::nullopt;
  DWORD code = 0;
  if (!GetExitCodeProcess(process, &code)) return ExitStatus{.code = ExitStatus::unknown};
  PROCESS_MEMORY_COUNTERS memory{};
  K32GetProcessMemoryInfo(process, &memory, sizeof memory);
  const int signal = signal_for(code);
  // As elsewhere, exit(-1) is 255.
  return ExitStatus{.code = signal != 0         ? 0
                            : code == ~DWORD{0} ? 255
                                                : static_cast<int>(code),
                    .signal = signal,
                    .peak_memory_bytes = static_cast<std::int64_t>(memory.PeakWorkingSetSize)};
}

void Child::pause() const {}

Child spawn(const Spawn& how) {
  const std::string& name = how.arguments.at(0);
  const bool is_from_folder = file_name(name) != name && !how.folder.empty();
  const std::optional<std::string> program =
      find_on_path(is_from_folder ? absolute_path(name, how.folder) : name);
  errno = ENOENT;
  if (!program) throw_errno("start", name);
  if (!how.folder.empty() && !is_folder(how.folder))
    throw_errno("start", fmt::format("{} in the folder {}", name, how.folder));
  const std::wstring file = native(real_path(*program));
  std::vector<std::string> words = how.arguments;
  words[0] = narrowed(file);
  refuse_commands_in_arguments(*program, words);

  std::wstring line = widened(join_command_line(words));
  std::wstring environment = environment_block(how.environment);
  Startup startup(how);
  const DWORD flags = CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT |
                      (how.own_group ? DWORD{CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED} : 0);
  PROCESS_INFORMATION started{};
  if (!succeeded(CreateProcessW(
          file.c_str(), line.data(), nullptr, nullptr, TRUE, flags, environment.data(),
          how.folder.empty() ? nullptr : native(how.folder).c_str(), startup.info(), &started)))
    throw_errno("start", name);
  const Descriptor thread = own_handle(started.hThread);
  Child child(static_cast<int>(started.dwProcessId), own_handle(started.hProcess));
  if (how.own_group) {
    start_group(started.hProcess, child.id());
    ResumeThread(started.hThread);
  }
  return child;
}

void become(const std::vector<std::string>& arguments) {
  flush_streams();
  const ExitStatus status = spawn({.arguments = arguments, .input = Spawn::inherit}).wait();
  exit_now(status.signal != 0 ? static_cast<int>(exit_code_for(status.signal)) : status.code);
}

void exit_now(int status) {
  TerminateProcess(GetCurrentProcess(), static_cast<UINT>(status));
  std::_Exit(status);
}

// Windows has no fork, and these are for forks.

bool can_fork() { return false; }

std::optional<Child> fork_child(Fork /*kind*/) { throw Error("cannot fork on Windows"); }

void in_each_fork(void (* /*handler*/)()) {}

void duplicate(int /*from*/, int /*to*/) {}

void redirect_streams(int /*output*/) {}

KeptStatuses::KeptStatuses() = default;

KeptStatuses::~KeptStatuses() { static_cast<void>(process_); }

}  // namespace assay::detail::os
