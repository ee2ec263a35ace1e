// Two functions, each with a planted fault and mended. Both pass any test on a healthy machine.
#pragma once

#include <filesystem>

#include "pantry/store.hpp"

namespace planted {

/// The keys, a line each, for a C caller to free. Null when memory has run out.
char* list_keys(const pantry::Store& store);
/// As pantry::save, which is its mended form.
void save(const pantry::Store& store, const std::filesystem::path& file);

}  // namespace planted

namespace mended {

char* list_keys(const pantry::Store& store);

}  // namespace mended
