#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "shapes.hpp"

int main(int, char** words) {
  if (std::strcmp(words[1], "serve") == 0) {
    std::puts("ready");  // serves
    std::fflush(stdout);
    pause();
  }
  if (std::strcmp(words[1], "quit") == 0) {
    _exit(0);  // quits
  }
  if (std::strcmp(words[1], "bare") == 0) {
    return corners(3) - 3;  // bare
  }
  return in_library(0);  // plain
}
