// The library of the README, the tutorial and the recipes, with its bug mended.
#pragma once

#include <string>

inline std::string trim(std::string text) {
  text.erase(0, text.find_first_not_of(' '));
  while (text.ends_with(' ')) text.pop_back();
  return text;
}
