#pragma once

#include <cstdlib>
#include <string>

inline std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Whether `item` is in the variable `list`, which has commas between its items.
inline bool is_chosen(const char* list, const std::string& item) {
  return (',' + variable(list) + ',').find(',' + item + ',') != std::string::npos;
}

inline bool has_leaked = false;
void check_statics();
