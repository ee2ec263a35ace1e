// A shared library that knows nothing of Assay, built as release builds are: optimised, fortified
// and with 64-bit offsets. Each function is true when its call succeeded.
#include "sample_library.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace sample {
namespace {

bool closes(int file) { return file >= 0 && close(file) == 0; }

}  // namespace

void* allocate(std::size_t size) { return std::malloc(size); }
char* allocate_with_new(std::size_t size) { return new char[size]; }

bool open_with(const char* path, int flags) { return closes(open(path, flags)); }
bool openat_with(const char* path, int flags) { return closes(openat(AT_FDCWD, path, flags)); }

bool read_some(int file, std::size_t size) {
  char buffer[16];
  return read(file, buffer, size) >= 0;
}

bool pread_some(int file, std::size_t size) {
  char buffer[16];
  return pread(file, buffer, size, 0) >= 0;
}

bool print_and_flush(std::FILE* stream, int number) {
  return std::fprintf(stream, "%d\n", number) > 0 && std::fflush(stream) == 0;
}

}  // namespace sample
