namespace {
int tally = 0;
}

int add_to_tally(int amount) {
  static const int start = tally;
  return (tally += amount) - start;
}
