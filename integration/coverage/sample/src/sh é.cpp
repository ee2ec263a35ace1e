int in_library(int how) {
  if (how == 1) {
    return 2;  // shared
  }
  return 0;
}
