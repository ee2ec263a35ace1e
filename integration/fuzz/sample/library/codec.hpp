#pragma once

#include <cstddef>

/// Has a different bug for each of several first words.
int decode(const char* text, std::size_t size);
bool is_password(const char* text);
