#include "shapes.hpp"

#include <cstdlib>

int corners(int shape) {
  if (shape == 3) {
    return 3;  // triangle
  }
  if (shape == 4) {
    return 4;  // square
  }
  if (shape < 0) std::abort();  // LCOV_EXCL_LINE
  return 0;                     // </script> circle
}

void fail_by(int how) {
  if (how == 1) {
    std::abort();  // aborts
  }
  if (how == 2) {
    const int seen = vendored();  // before a fault
    *static_cast<volatile int*>(nullptr) = seen;
  }
}

void stay_in(void (*hang)()) {
  hang();  // hangs
}

int sign(int n) {
  if (n < 0) {
    return -1;  // negative
  }
  return 1;
}
