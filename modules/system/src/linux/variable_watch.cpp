// Reading a variable makes no system call, so it is noticed in two ways. Calls of `getenv` are led
// here, and give a name. Every other way in is caught by a tripwire: the environment's text is
// moved to pages that are not mapped in, and that only the `getenv` here does not use. If one of
// them is present at the end, something has read the text itself.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <span>
#include <utility>

#include "../variable_watch.hpp"
#include "assay/base/text.hpp"
#include "assay/system/descriptor.hpp"
#include "assay/system/environment.hpp"

namespace assay::detail::os {
namespace {

/// Needs no constructor, since it is used before any has run.
struct VariableWatch {
  char* wire = nullptr;
  char* twin = nullptr;  ///< The same text.
  std::size_t size = 0;
  std::atomic<bool> tripped = false;
  std::atomic<std::size_t> used = 0;
  std::array<char, std::size_t{16} << 10> names = {};  ///< Each ends in "=".
};
constinit VariableWatch variable_watch;

std::size_t bytes_of_page() { return static_cast<std::size_t>(getpagesize()); }

/// Nothing when that cannot be told.
std::optional<bool> is_wire_touched() {
  const Descriptor map(open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC));
  const auto start = reinterpret_cast<std::uintptr_t>(variable_watch.wire);
  for (std::size_t at = 0; at < variable_watch.size; at += bytes_of_page()) {
    std::uint64_t entry = 0;
    const auto offset = static_cast<off_t>((start + at) / bytes_of_page() * sizeof entry);
    if (pread(map.get(), &entry, sizeof entry, offset) != sizeof entry) return std::nullopt;
    constexpr int present_or_swapped = 62;
    if (entry >> present_or_swapped != 0) return true;
  }
  return false;
}

void check_wire() {
  if (is_wire_touched().value_or(true)) variable_watch.tripped = true;
}

/// Shared memory keeps its text when its pages are dropped.
void set_wire() { madvise(variable_watch.wire, variable_watch.size, MADV_DONTNEED); }

void note_variable(std::string_view name) {
  auto& names = variable_watch.names;
  const std::size_t at = variable_watch.used.fetch_add(name.size() + 1);
  if (at + name.size() >= names.size()) {
    variable_watch.tripped = true;
    return;
  }
  names[at + name.copy(&names[at], name.size())] = '=';
}

char* watched_getenv(const char* name) {
  const std::string_view wanted = name;
  note_variable(wanted);
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(*entry) -
                                  reinterpret_cast<std::uintptr_t>(variable_watch.wire);
    char* text = offset < variable_watch.size ? variable_watch.twin + offset : *entry;
    if (std::string_view(text).starts_with(wanted) && text[wanted.size()] == '=')
      return text + wanted.size() + 1;
  }
  return nullptr;
}

template <class T>
T* at_address(std::uintptr_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Fills the slots through which a loaded file calls `getenv`. One that is missed trips the wire.
int divert_getenv(dl_phdr_info* file, std::size_t /*size*/, void* /*data*/) {
  const std::span segments(file->dlpi_phdr, file->dlpi_phnum);
  const auto dynamic = std::ranges::find(segments, ElfW(Word){PT_DYNAMIC}, &ElfW(Phdr)::p_type);
  if (dynamic == segments.end()) return 0;
  std::array<std::uintptr_t, DT_NUM> tags = {};
  for (const auto* entry = at_address<const ElfW(Dyn)>(file->dlpi_addr + dynamic->p_vaddr);
       entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag < DT_NUM) tags[static_cast<std::size_t>(entry->d_tag)] = entry->d_un.d_val;
  }
  // On most processors the loader has added the base already.
  const auto address = [&](std::size_t tag) {
    return tags[tag] + (tags[tag] < file->dlpi_addr ? file->dlpi_addr : 0);
  };
  const auto is_data = [&](std::uintptr_t offset) {
    return std::ranges::any_of(segments, [&](const ElfW(Phdr) & segment) {
      return segment.p_type == PT_LOAD && (segment.p_flags & (PF_W | PF_X)) == PF_W &&
             offset - segment.p_vaddr < segment.p_memsz;
    });
  };
  const auto divert = [&](std::size_t table, std::size_t bytes) {
    for (const auto& slot :
         std::span(at_address<const ElfW(Rela)>(address(table)), bytes / sizeof(ElfW(Rela)))) {
      const std::size_t index = slot.r_info >> (sizeof slot.r_info == 8 ? 32 : 8);
      if (index == 0) continue;
      const auto& symbol = at_address<const ElfW(Sym)>(address(DT_SYMTAB))[index];
      const char* name = at_address<const char>(address(DT_STRTAB)) + symbol.st_name;
      if (std::strcmp(name, "getenv") != 0 && std::strcmp(name, "secure_getenv") != 0) continue;
      const std::uintptr_t place = file->dlpi_addr + slot.r_offset;
      if (is_data(slot.r_offset) && mprotect(at_address<void>(place - place % bytes_of_page()), 1,
                                             PROT_READ | PROT_WRITE) == 0)
        *at_address<char* (*)(const char*)>(place) = watched_getenv;
    }
  };
  divert(DT_RELA, tags[DT_RELASZ]);
  if (tags[DT_PLTREL] == DT_RELA) divert(DT_JMPREL, tags[DT_PLTRELSZ]);
  return 0;
}

/// Whether the program is static, or has a stand-in for `getenv` that must go on being called.
bool has_own_getenv() {
  Dl_info found{};
  return dladdr(dlsym(RTLD_DEFAULT, "getenv"), &found) == 0 ||
         std::strstr(found.dli_fname, "/libc.so") == nullptr;
}

}  // namespace

void watch_variables(char** entries) {
  std::size_t size = 0;
  bool is_asked = false;
  for (char** entry = entries; *entry != nullptr; ++entry) {
    is_asked = is_asked || std::string_view(*entry).starts_with(watch_variable);
    size += std::strlen(*entry) + 1;
  }
  if (!is_asked || has_own_getenv()) return;
  void* wire = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  void* twin = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (wire == MAP_FAILED || twin == MAP_FAILED) return;
  char* next = variable_watch.wire = static_cast<char*>(wire);
  for (char** entry = entries; *entry != nullptr; ++entry) {
    const char* text = std::exchange(*entry, next);
    next = stpcpy(next, text) + 1;
  }
  variable_watch.twin = static_cast<char*>(std::memcpy(twin, wire, size));
  variable_watch.size = size;
  // A system that does not show these pages as present cannot tell of any.
  variable_watch.tripped = !is_wire_touched().value_or(false);
  set_wire();
  dl_iterate_phdr(divert_getenv, nullptr);
  pthread_atfork([] { variable_watch.tripped = true; }, nullptr, nullptr);
}

std::optional<std::vector<std::string>> variables_read() {
  if (variable_watch.wire == nullptr) return std::nullopt;
  check_wire();
  const std::size_t used = variable_watch.used;
  if (variable_watch.tripped) return std::nullopt;
  const std::vector<std::string_view> names = split({variable_watch.names.data(), used}, '=');
  return std::vector<std::string>(names.begin(), names.end() - 1);
}

UnwatchedVariables::UnwatchedVariables() {
  if (variable_watch.wire != nullptr) check_wire();
}

UnwatchedVariables::~UnwatchedVariables() {
  if (variable_watch.wire != nullptr) set_wire();
}

}  // namespace assay::detail::os
