// Calls that the tests make from a shared library, which the hooks must reach too.
#pragma once

#include <cstddef>
#include <cstdio>

namespace sample {

void* allocate(std::size_t size);
char* allocate_with_new(std::size_t size);
bool open_with(const char* path, int flags);
bool openat_with(const char* path, int flags);
bool read_some(int file, std::size_t size);
bool pread_some(int file, std::size_t size);
bool print_and_flush(std::FILE* stream, int number);

}  // namespace sample
