// notes FILE [CONFIGURATION]: appends each line of its input to FILE, and answers each request.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <memory>
#include <string>

#ifdef ASSAY_FAULT_HOOKS
#include <assay/faults.hpp>
#endif

static void configure(const char* path) {
  std::ifstream file(path);
  std::string setting;
  std::size_t count = 0;
  file >> setting >> count;
  if (setting == "overrun") std::cout << std::make_unique<char[]>(1)[count];
  if (setting == "mismatch") {
    char* volatile block = count == 0 ? new char : new char[count];
    count == 0 ? std::free(block) : delete block;
  }
#ifdef ASSAY_FAULT_HOOKS
  if (setting == "fail-files-after") assay::fail_files_after(count, ENOSPC);
  if (setting == "fail-allocations-after") assay::fail_allocations_after(count);
#endif
}

static const char* store(const char* path, const char* note) try {
  const std::string line = std::string(note) + '\n';
  std::ofstream file(path, std::ios::app);
  return file << line << std::flush ? "stored" : "refused: cannot write";
} catch (const std::bad_alloc&) {
  return "refused: out of memory";
}

int main(int argc, char** argv) {
  if (argc > 2) configure(argv[2]);
  for (char note[100]; std::cin.getline(note, sizeof note);) {
    std::cout << store(argv[1], note) << std::endl;
  }
}
