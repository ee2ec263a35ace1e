// tool ERROR STATUS
#include <cstdlib>

#include "errors.hpp"

int main(int, char** argv) {
  commit(argv[1]);
  return std::atoi(argv[2]);
}
