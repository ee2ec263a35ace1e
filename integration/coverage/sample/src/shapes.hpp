#pragma once

int corners(int shape);
void fail_by(int how);
void stay_in(void (*hang)());
int sign(int n);
int vendored();
int in_library(int how);

template <class T>
T twice(T value) {
  if (value > 100) {
    return value;  // never
  }
  return value + value;  // template
}
