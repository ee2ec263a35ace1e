#include <pthread.h>
#include <unistd.h>

static struct Waiter {
  pthread_t thread;
  Waiter() {
    pthread_create(
        &thread, nullptr, [](void*) -> void* { return pause(), nullptr; }, nullptr);
  }
  ~Waiter() {
    pthread_cancel(thread);
    pthread_join(thread, nullptr);
  }
} waiter;
