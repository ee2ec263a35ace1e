#include <unistd.h>

int kept_pid = getpid();
