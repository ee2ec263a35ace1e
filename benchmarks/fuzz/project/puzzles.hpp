// Puzzles for a fuzzer: each function is true for few inputs. Both fuzzers get the same functions.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace puzzles {

using Text = std::string;
using Bytes = std::vector<std::uint8_t>;
using Ints = std::vector<int>;
using Shorts = std::vector<std::int16_t>;
using Words = std::vector<Text>;
using Settings = std::map<Text, int>;
using Table = std::map<int, int>;
using Headers = std::map<Text, Text>;
/// An operation, modulo the number that there are, and its argument.
using Commands = std::vector<std::pair<std::uint8_t, int>>;

struct Tree {
  std::uint8_t tag = 0;
  std::vector<Tree> children;
};

// PUZZLE(name, parameters, arguments)
#define PUZZLES(PUZZLE)                                              \
  PUZZLE(magic_int, (int a), (a))                                    \
  PUZZLE(magic_three, (int a, std::uint64_t b, short c), (a, b, c))  \
  PUZZLE(magic_header, (const Bytes& a), (a))                        \
  PUZZLE(magic_word, (const Text& a), (a))                           \
  PUZZLE(magic_request, (const Text& a), (a))                        \
  PUZZLE(magic_loop, (const Text& a), (a))                           \
  PUZZLE(magic_words, (const Words& a), (a))                         \
  PUZZLE(arithmetic_linear, (int a), (a))                            \
  PUZZLE(arithmetic_product, (std::uint64_t a), (a))                 \
  PUZZLE(arithmetic_xor, (std::uint32_t a, std::uint32_t b), (a, b)) \
  PUZZLE(arithmetic_square, (int a), (a))                            \
  PUZZLE(arithmetic_system, (int a, int b), (a, b))                  \
  PUZZLE(arithmetic_remainders, (std::uint32_t a), (a))              \
  PUZZLE(arithmetic_field, (const Bytes& a), (a))                    \
  PUZZLE(arithmetic_mixer, (std::uint32_t a), (a))                   \
  PUZZLE(real_range, (double a), (a))                                \
  PUZZLE(real_place, (double a, double b), (a, b))                   \
  PUZZLE(real_tolerance, (double a), (a))                            \
  PUZZLE(real_curve, (double a), (a))                                \
  PUZZLE(map_setting, (const Settings& a), (a))                      \
  PUZZLE(map_numbers, (const Table& a), (a))                         \
  PUZZLE(map_headers, (const Headers& a), (a))                       \
  PUZZLE(length_exact, (const Text& a, const Ints& b), (a, b))       \
  PUZZLE(length_records, (const Bytes& a), (a))                      \
  PUZZLE(checksum_sum, (const Bytes& a), (a))                        \
  PUZZLE(checksum_crc, (const Bytes& a), (a))                        \
  PUZZLE(checksum_luhn, (const Text& a), (a))                        \
  PUZZLE(checksum_hash, (const Text& a), (a))                        \
  PUZZLE(nesting_brackets, (const Text& a), (a))                     \
  PUZZLE(nesting_tags, (const Text& a), (a))                         \
  PUZZLE(nesting_tree, (const Tree& a), (a))                         \
  PUZZLE(commands_lock, (const Commands& a), (a))                    \
  PUZZLE(commands_session, (const Commands& a), (a))                 \
  PUZZLE(commands_maze, (const Text& a), (a))                        \
  PUZZLE(spelled_int, (const Text& a), (a))                          \
  PUZZLE(spelled_version, (const Text& a), (a))                      \
  PUZZLE(spelled_hex, (const Text& a), (a))                          \
  PUZZLE(spelled_real, (const Text& a), (a))                         \
  PUZZLE(total_ints, (const Ints& a), (a))                           \
  PUZZLE(total_bytes, (const Bytes& a), (a))                         \
  PUZZLE(total_two, (const Shorts& a), (a))                          \
  PUZZLE(case_folded, (const Text& a), (a))                          \
  PUZZLE(case_alternating, (const Text& a), (a))                     \
  PUZZLE(case_rotated, (const Text& a), (a))                         \
  PUZZLE(unseen_address, (const Text& a), (a))                       \
  PUZZLE(unseen_date, (int a, int b, int c), (a, b, c))              \
  PUZZLE(unseen_query, (const Text& a), (a))                         \
  PUZZLE(unseen_base64, (const Text& a), (a))                        \
  PUZZLE(unseen_varint, (const Bytes& a), (a))                       \
  PUZZLE(unseen_chunk, (const Bytes& a), (a))                        \
  PUZZLE(unseen_fletcher, (const Bytes& a), (a))                     \
  PUZZLE(unseen_calculator, (const Text& a), (a))                    \
  PUZZLE(unseen_circle, (double a, double b), (a, b))                \
  PUZZLE(unseen_rising, (const Ints& a), (a))                        \
  PUZZLE(unseen_bank, (const Commands& a), (a))                      \
  PUZZLE(unseen_options, (const Words& a), (a))

#define DECLARE_PUZZLE(name, parameters, arguments) bool name parameters;
PUZZLES(DECLARE_PUZZLE)

}  // namespace puzzles
