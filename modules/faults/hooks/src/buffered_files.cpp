// Reads and writes through FILE*. glibc makes those system calls through a table of its own, not
// through `read` and `write`, so two entries of that table are replaced. A call is then counted
// where the buffer meets the disk: fprintf succeeds, and the fflush or fclose after it fails, just
// as on a full disk. That holds for every stdio function, the inline and fortified ones too.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "interpose.hpp"

namespace assay::detail::hooks {

using ReadEntry = ssize_t(FILE*, void*, ssize_t);
using WriteEntry = ssize_t(FILE*, const void*, ssize_t);

/// The entries in glibc's `struct _IO_jump_t`, which is part of its ABI.
constexpr std::size_t stream_table_size = 21;

static ReadEntry* glibc_read = nullptr;
static WriteEntry* glibc_write = nullptr;

static ssize_t read_stream(FILE* stream, void* data, ssize_t size) {
  return refuses_transfer("read, for a FILE*", stream->_fileno) ? -1
                                                                : glibc_read(stream, data, size);
}

static ssize_t write_stream(FILE* stream, const void* data, ssize_t size) {
  if (size <= 0 || !refuses_transfer("write, for a FILE*", stream->_fileno)) {
    const ssize_t count = glibc_write(stream, data, size);
    tell_of_write("write, for a FILE*", stream->_fileno, -1, count);
    return count;
  }
  stream->_flags |= _IO_ERR_SEEN;
  return 0;
}

/// False when the table has no such entry, or cannot be written.
static bool replace_entry(const char* table_name, const void* entry, void* replacement) {
  auto* table = static_cast<void**>(dlsym(RTLD_NEXT, table_name));
  if (table == nullptr) return false;
  for (void*& slot : std::span(table, stream_table_size)) {
    if (slot != entry) continue;
    const auto page_size = static_cast<std::uintptr_t>(getpagesize());
    char* page =
        reinterpret_cast<char*>(&slot) - reinterpret_cast<std::uintptr_t>(&slot) % page_size;
    // It stays writable: where glibc was linked without RELRO, its variables share the page.
    if (mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0) return false;
    slot = replacement;
    return true;
  }
  return false;
}

/// Runs before the program's static initialisers, and so before it can have threads.
[[gnu::constructor(101)]] static void hook_streams() {
  void* read = dlsym(RTLD_NEXT, "_IO_file_read");
  void* write = dlsym(RTLD_NEXT, "_IO_file_write");
  glibc_read = reinterpret_cast<ReadEntry*>(read);
  glibc_write = reinterpret_cast<WriteEntry*>(write);
  for (const char* table : {"_IO_file_jumps", "_IO_wfile_jumps"}) {
    if (!replace_entry(table, read, reinterpret_cast<void*>(&read_stream)) ||
        !replace_entry(table, write, reinterpret_cast<void*>(&write_stream))) {
      // Going on would let a sweep pass without having tried the buffered writes.
      std::fputs(
          "assay: the fault hooks cannot reach this C library's FILE* calls. They need glibc, "
          "linked dynamically.\n",
          stderr);
      std::abort();
    }
  }
}

}  // namespace assay::detail::hooks
