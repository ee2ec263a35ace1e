#include "codec.hpp"

#include <cstdlib>
#include <cstring>

int decode(const char* text, std::size_t size) {
  if (std::strncmp(text, "wrong", 5) == 0) return -1;
  if (std::strncmp(text, "abort", 5) == 0) std::abort();
  if (std::strncmp(text, "throw", 5) == 0) throw 7;
  if (std::strncmp(text, "overrun", 7) == 0) {
    const auto* const copy = static_cast<const volatile char*>(std::calloc(1, size));
    const int beyond = copy[size];
    std::free(const_cast<char*>(copy));
    return beyond * 0;
  }
  return 0;
}

bool is_password(const char* text) { return std::strcmp(text, PASSWORD) == 0; }
