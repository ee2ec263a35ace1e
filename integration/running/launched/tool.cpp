#include <cstdlib>
#include <cstring>

int main(int, char** argv) {
  if (std::strcmp(argv[1], "launched") == 0) return std::getenv("LAUNCHED") != nullptr ? 0 : 1;
  char* volatile block = new char[1];
  block[std::strcmp(argv[1], "astray") == 0 ? 1 : 0] = 0;
  delete[] block;
}
