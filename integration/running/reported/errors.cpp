#include "errors.hpp"

#include <pthread.h>
#include <unistd.h>

#include <climits>
#include <cstring>

static volatile int most = INT_MAX;
static volatile int result;
static char* volatile block;

static void* write_result(void*) {
  result = 1;
  return nullptr;
}

void commit(const char* error) {
  const auto is = [&](const char* name) { return std::strcmp(error, name) == 0; };
  if (is("overflow")) result = most + 1;
  if (is("overrun")) {
    block = new char[1];
    block[1] = 0;
  }
  for (int i = 0; i < 10 && is("leak"); ++i) block = new char[40];
  if (is("race")) {
    pthread_t thread;
    pthread_create(&thread, nullptr, write_result, nullptr);
    usleep(50'000);
    result = 2;
    pthread_join(thread, nullptr);
  }
}
