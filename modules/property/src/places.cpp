#include "assay/property/runner.hpp"

#include <atomic>
#include <cstring>

namespace assay::detail {
namespace {

struct PropertyPlace {
  const char* file;
  int line;
  const PropertyPlace* next;
};

/// Chains by line. They are never destroyed, since a listing may be made as the program ends.
constexpr unsigned place_chains = 256;
constinit std::atomic<const PropertyPlace*> property_places[place_chains] = {};

std::atomic<const PropertyPlace*>& chain_of(int line) {
  return property_places[static_cast<unsigned>(line) % place_chains];
}

}  // namespace

bool note_property_at(const char* file, int line) {
  if (is_property_at(file, line)) return true;
  auto* const place = new PropertyPlace{file, line, chain_of(line)};
  while (!chain_of(line).compare_exchange_weak(place->next, place)) {
  }
  return true;
}

bool is_property_at(const char* file, int line) {
  for (const PropertyPlace* place = chain_of(line); place != nullptr; place = place->next) {
    if (place->line == line && file != nullptr && std::strcmp(place->file, file) == 0) return true;
  }
  return false;
}

}  // namespace assay::detail
