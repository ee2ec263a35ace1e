// A signal from outside is a named event, and a crash is an exception that nothing has handled.
#include "assay/system/signals.hpp"

#include <array>
#include <cstdlib>
#include <thread>

#include "../process_calls.hpp"
#include "assay/system/threads.hpp"
#include "win32.hpp"

namespace assay::detail::os {

namespace {

constexpr int abort_signal = 6;

std::wstring event_name(int id, int signal) {
  return object_name(signal == stop_signal() ? "stop" : "interrupt",
                     static_cast<std::uint64_t>(id));
}

Descriptor listen_for(int signal) {
  return own_handle(CreateEventW(nullptr, TRUE, FALSE, event_name(process_id(), signal).c_str()));
}

BOOL WINAPI on_console_event(DWORD /*event*/) { return notify(process_id(), SIGINT); }

FatalHandler fatal_handler = nullptr;
LPTOP_LEVEL_EXCEPTION_FILTER earlier_filter = nullptr;

/// The C library's own filter may come first, and call a signal's handler with no word of the
/// place.
CONTEXT last_fault;
DWORD faulting_thread = 0;

[[noreturn]] void die_of(int signal) {
  if (fatal_handler != nullptr) fatal_handler(signal);
  exit_now(static_cast<int>(exit_code_for(signal)));
}

void on_signal(int signal) {
  if (signal != SIGABRT && faulting_thread == GetCurrentThreadId()) interrupted_code = &last_fault;
  die_of(signal == SIGABRT ? abort_signal : signal);
}

LONG WINAPI note_fault(EXCEPTION_POINTERS* fault) {
  if (signal_for(fault->ExceptionRecord->ExceptionCode) != 0) {
    last_fault = *fault->ContextRecord;
    faulting_thread = GetCurrentThreadId();
  }
  return EXCEPTION_CONTINUE_SEARCH;
}

LONG WINAPI on_unhandled(EXCEPTION_POINTERS* fault) {
  const int signal = signal_for(fault->ExceptionRecord->ExceptionCode);
  if (signal == 0)
    return earlier_filter != nullptr ? earlier_filter(fault) : EXCEPTION_CONTINUE_SEARCH;
  interrupted_code = fault->ContextRecord;
  die_of(signal);
}

/// Another thread must hold the test's still, and speak for it.
void await_stop(const Descriptor& stop, DWORD tested) {
  WaitForSingleObject(handle_of(stop), INFINITE);
  const Descriptor thread =
      own_handle(OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, FALSE, tested));
  CONTEXT place{};
  place.ContextFlags = CONTEXT_FULL;
  SuspendThread(handle_of(thread));
  if (GetThreadContext(handle_of(thread), &place)) interrupted_code = &place;
  die_of(stop_signal());
}

}  // namespace

bool notify(int id, int signal) {
  if (signal != SIGINT && signal != SIGTERM && signal != stop_signal()) return false;
  const Descriptor event =
      own_handle(OpenEventW(EVENT_MODIFY_STATE, FALSE, event_name(id, signal).c_str()));
  return event && SetEvent(handle_of(event));
}

struct Interrupts::State {
  Descriptor event = listen_for(SIGINT);
  int received = 0;
};

Interrupts::Interrupts() : state_(std::make_unique<State>()) {
  SetConsoleCtrlHandler(on_console_event, TRUE);
}

Interrupts::~Interrupts() { SetConsoleCtrlHandler(on_console_event, FALSE); }

int Interrupts::descriptor() const { return state_->event.get(); }

int Interrupts::received() {
  if (WaitForSingleObject(handle_of(state_->event), 0) == WAIT_OBJECT_0) {
    ResetEvent(handle_of(state_->event));
    state_->received = SIGINT;
  }
  return state_->received;
}

void keeping_sigpipe(FunctionRef<void()> action) { action(); }

int stop_signal() { return 61; }

FatalHandler on_fatal_signal(FatalHandler handler) {
  static bool is_installed = false;
  const FatalHandler previous = std::exchange(fatal_handler, handler);
  if (std::exchange(is_installed, true)) return previous;
  // No dialog waits for a click, here or in a child.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  _set_error_mode(_OUT_TO_STDERR);
  ULONG spare_stack = 128 << 10;
  SetThreadStackGuarantee(&spare_stack);
  AddVectoredExceptionHandler(0, note_fault);
  earlier_filter = SetUnhandledExceptionFilter(on_unhandled);
  for (const int signal : {SIGABRT, SIGSEGV, SIGILL, SIGFPE}) {
    if (const auto own = std::signal(signal, on_signal); own != SIG_DFL) std::signal(signal, own);
  }
  std::thread(await_stop, listen_for(stop_signal()), GetCurrentThreadId()).detach();
  return previous;
}

std::uintptr_t own_thread() { return GetCurrentThreadId(); }

void stop_thread(std::uintptr_t /*id*/) { notify(process_id(), stop_signal()); }

void end_after(std::chrono::seconds delay) {
  std::thread([delay] {
    std::this_thread::sleep_for(delay);
    exit_now(static_cast<int>(exit_code_for(kill_signal)));
  }).detach();
}

void end_with_parent(int signal) {
  // A supervisor's job does that.
  if (signal == kill_signal) return;
  Descriptor parent = own_handle(OpenProcess(SYNCHRONIZE, FALSE, static_cast<DWORD>(parent_id())));
  std::thread([signal, watched = std::move(parent)] {
    if (watched) WaitForSingleObject(handle_of(watched), INFINITE);
    send_signal(process_id(), signal);
  }).detach();
}

void start_own_group() {}

int thread_id() { return static_cast<int>(GetCurrentThreadId()); }

std::thread start_background_thread(std::function<void()> body) {
  return std::thread(std::move(body));
}

}  // namespace assay::detail::os
