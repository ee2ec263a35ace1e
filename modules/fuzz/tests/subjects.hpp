// Code that is compiled with the hooks. Each function is true for next to no input.
#pragma once

#include <cstddef>
#include <cstdint>

namespace subjects {

bool is_magic(int first, std::uint64_t second);
bool solves_equations(int first, int second);
bool is_scrambled(std::uint32_t number);
bool is_in_narrow_range(double number);
bool is_checked_packet(const std::uint8_t* bytes, std::size_t size);
bool spells_number(const char* text);
bool is_key(const char* text);
bool has_total(const int* numbers, std::size_t size);

}  // namespace subjects
