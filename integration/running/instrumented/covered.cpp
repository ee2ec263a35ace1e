int twice(int n) {
  const int sum = n + n;
  return sum;
}
