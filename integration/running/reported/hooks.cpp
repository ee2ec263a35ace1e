#include <unistd.h>

extern "C" void __ubsan_on_report() { static_cast<void>(!write(1, "the user's hook\n", 16)); }

#ifdef OWN_PRINTER
extern "C" void __sanitizer_on_print(const char*) {}
#endif
