#include "subjects.hpp"

namespace subjects {

bool is_magic(int first, std::uint64_t second) {
  return first == -19'283'746 && second == 0xABCDEF9876543210;
}

bool solves_equations(int first, int second) {
  return std::int64_t{first} + second == 7'654'321 && std::int64_t{first} - second == 1'111'111;
}

bool is_scrambled(std::uint32_t number) {
  number ^= number >> 7U;
  return (number << 11U | number >> 21U) == 0x5CA1AB1E;
}

bool is_in_narrow_range(double number) { return number > -777.125001 && number < -777.125; }

bool is_checked_packet(const std::uint8_t* bytes, std::size_t size) {
  if (size < 8) return false;
  unsigned sum = 0;
  for (std::size_t at = 2; at < size; ++at) sum += bytes[at];
  return sum == bytes[0] + 256U * bytes[1] && bytes[3] + 256 * bytes[4] == 0xBEEF &&
         bytes[6] == 0x42;
}

bool spells_number(const char* text) {
  std::uint64_t number = 0;
  for (; *text >= '0' && *text <= '9'; ++text)
    number = 10 * number + static_cast<unsigned>(*text - '0');
  return 7 * number + 3 == 864'197'526;
}

bool is_key(const char* text) {
  const char* key = "a long Key, with no step of its own";
  while (*key != '\0' && *text == *key) ++text, ++key;
  return *key == '\0';
}

bool has_total(const int* numbers, std::size_t size) {
  std::int64_t total = 0;
  for (std::size_t at = 0; at < size; ++at) total += numbers[at];
  return total == 7'777'777'777;
}

}  // namespace subjects
