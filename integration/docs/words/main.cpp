#include <iostream>

#include "words.hpp"

int main() {
  for (std::string line; std::getline(std::cin, line);) std::cout << trim(line) << '\n';
}
