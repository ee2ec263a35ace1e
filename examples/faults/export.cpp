#include "export.hpp"

#include <cstdlib>
#include <cstring>
#include <fstream>

namespace {

std::size_t size_of_keys(const pantry::Store& store) {
  std::size_t size = 1;
  for (const auto& entry : store) size += entry.first.size() + 1;
  return size;
}

void copy_keys(const pantry::Store& store, char* to) {
  *to = '\0';
  for (const auto& entry : store) to = stpcpy(stpcpy(to, entry.first.c_str()), "\n");
}

}  // namespace

char* planted::list_keys(const pantry::Store& store) {
  auto* keys = static_cast<char*>(std::malloc(size_of_keys(store)));
  copy_keys(store, keys);  // The fault: `keys` may be null.
  return keys;
}

char* mended::list_keys(const pantry::Store& store) {
  auto* keys = static_cast<char*>(std::malloc(size_of_keys(store)));
  if (keys != nullptr) copy_keys(store, keys);
  return keys;
}

void planted::save(const pantry::Store& store, const std::filesystem::path& file) {
  std::ofstream out(file);  // The fault: the old entries are gone before the new ones are safe.
  pantry::write(store, out);
}
