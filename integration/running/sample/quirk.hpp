#pragma once

#include <cstdlib>
#include <string>

inline std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

inline bool has_quirk(const char* name) { return variable("QUIRK") == name; }
