#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

#ifdef _WIN32
int wmain(int argc, wchar_t** argv) {
#else
int main(int argc, char** argv) {
#endif
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) words.push_back(std::filesystem::path(argv[i]).u8string());
  const std::string& verb = words.at(0);
  if (verb == "exit") return std::stoi(words.at(1));
  if (verb == "crash") *static_cast<volatile int*>(nullptr) = 1;
  if (verb == "echo") {
    for (std::size_t i = 1; i < words.size(); ++i) std::printf("[%s]", words[i].c_str());
    std::puts("");
  }
  if (verb == "copy") {
    for (std::string line; std::getline(std::cin, line);) std::cout << line << std::endl;
  }
  // It keeps a file growing, and open, for half a minute.
  for (std::ofstream file; verb == "linger" && file.tellp() < 600;) {
    if (!file.is_open()) file.open(std::filesystem::path(argv[2]), std::ios::app);
    file << '.' << std::flush;
    std::cout << "lingering" << std::endl;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  if (verb == "hold") {
    const std::ifstream file{std::filesystem::path(argv[2])};
    std::cout << "holding" << std::endl;
    std::cin.get();
  }
  return 0;
}
