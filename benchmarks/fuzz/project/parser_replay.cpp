// Gives a parser either fuzzer's corpus, so that one build measures the coverage of both. Each
// input runs in a fork, since some crash or hang. usage: PROGRAM FOLDER | FILE.corpus
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

#include "parser.hpp"

namespace {

void replay(const std::vector<std::uint8_t>& bytes) {
  if (fork() == 0) {
    alarm(1);
    _exit(LLVMFuzzerTestOneInput(bytes.data(), bytes.size()));
  }
  wait(nullptr);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  if (std::filesystem::is_directory(argv[1])) {
    for (const auto& entry : std::filesystem::directory_iterator(argv[1])) {
      std::ifstream file(entry.path(), std::ios::binary);
      replay({std::istreambuf_iterator<char>(file), {}});
    }
    return 0;
  }
  std::ifstream file(argv[1]);
  for (std::string line; std::getline(file, line);) {
    std::istringstream draws(line);
    if (std::size_t length = 0; draws >> length) replay({std::istream_iterator<int>(draws), {}});
  }
}
