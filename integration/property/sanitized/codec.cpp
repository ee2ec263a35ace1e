#include <cstddef>

// Returns how long `text` is with each quote doubled.
std::size_t escape(const char* text, std::size_t size) {
  char* out = new char[size + 1];
  std::size_t used = 0;
  for (std::size_t i = 0; i < size; ++i) {
    for (int copies = text[i] == '"' ? 2 : 1; copies > 0; --copies) out[used++] = text[i];
  }
  delete[] out;
  return used;
}

void leak_from(int n) {
  static char* volatile kept;
  for (int i = 0; i < 10 && n >= 5; ++i) kept = new char[40];
}
