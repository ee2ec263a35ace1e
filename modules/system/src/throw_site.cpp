// Before it unwinds anything, the runtime asks each frame's personality routine whether that frame
// would catch the exception. So a frame with a routine of ours is asked while the stack is whole.
#include "assay/system/throw_site.hpp"

#include <cstdlib>
#include <cstring>
#include <memory>
#include <typeinfo>
#include <utility>

#include "assay/system/stack_trace.hpp"
#include "stack_calls.hpp"

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>

std::string assay::detail::os::type_of_current_exception() {
  const std::type_info* const type = abi::__cxa_current_exception_type();
  if (type == nullptr) return {};
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : type->name();
}
#else
std::string assay::detail::os::type_of_current_exception() { return {}; }
#endif

#if defined(__ELF__) && defined(__GCC_HAVE_DWARF2_CFI_ASM) && \
    (defined(__x86_64__) || defined(__aarch64__))

#include <unwind.h>

namespace assay::detail::os {
namespace {

[[gnu::tls_model("initial-exec")]] thread_local ThrowSite* wanted_site = nullptr;

/// It has nothing to clean up, so it has no personality routine but the one named here.
__attribute__((noinline, no_sanitize("thread"))) void call_in_asked_frame(
    FunctionRef<void()> body) {
  body();
  asm volatile(".cfi_personality 0x1b, assay_throw_site_personality");
}

}  // namespace

extern "C" [[gnu::used, gnu::visibility("hidden")]] _Unwind_Reason_Code
assay_throw_site_personality(int /*version*/, _Unwind_Action actions,
                             _Unwind_Exception_Class /*type*/, _Unwind_Exception* /*exception*/,
                             _Unwind_Context* /*context*/) {
  if ((actions & _UA_SEARCH_PHASE) != 0 && wanted_site->size == 0) {
    std::string_view trace = take_stack_trace(wanted_site->text);
    for (int own = 0; own < 2; ++own) trace.remove_prefix(trace.find('\n') + 1);
    std::memmove(wanted_site->text.data(), trace.data(), trace.size());
    wanted_site->size = trace.size();
  }
  return _URC_CONTINUE_UNWIND;
}

bool is_noting_throw_site() { return wanted_site != nullptr; }

void note_throw_site(FunctionRef<void()> body, ThrowSite& site) {
  struct Restore {
    ThrowSite* outer;
    ~Restore() { wanted_site = outer; }
  } const restore{std::exchange(wanted_site, &site)};
  call_in_asked_frame(body);
}

}  // namespace assay::detail::os

#else

bool assay::detail::os::is_noting_throw_site() { return false; }
void assay::detail::os::note_throw_site(FunctionRef<void()> body, ThrowSite& /*site*/) { body(); }

#endif
