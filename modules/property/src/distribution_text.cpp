// Distribution in runs of draws: the characters of strings, and bytes.
#include <algorithm>
#include <string_view>

#include "codes.hpp"
#include "tape.hpp"
#include "distribution.hpp"

namespace assay::detail {
namespace {

/// The draws that each of the 256 values of a random byte stands for.
using Alphabet = std::array<std::uint32_t, 256>;

constexpr Alphabet alphabet_of(std::u32string_view points) {
  Alphabet alphabet = {};
  for (std::size_t at = 0; at < points.size(); ++at) alphabet[at] = encode_character(points[at]);
  for (std::size_t at = points.size(); at < alphabet.size(); ++at) {
    alphabet[at] = alphabet[at - points.size()];
  }
  return alphabet;
}

constexpr Alphabet first_draws(std::uint32_t count) {
  Alphabet alphabet = {};
  for (std::uint32_t at = 0; at < alphabet.size(); ++at) alphabet[at] = at % count;
  return alphabet;
}

using namespace std::string_view_literals;
constexpr Alphabet printable = first_draws(95);
constexpr Alphabet any_ascii = first_draws(128);
constexpr Alphabet words = alphabet_of(U"abcdefghijklmnopqrstuvwxyz   AZ_");
constexpr Alphabet numerals = alphabet_of(U"01234567890123456789000119-+.ex ");
constexpr Alphabet digits = alphabet_of(U"0123456789000199");
constexpr Alphabet letters = alphabet_of(U"abcdefghijklmnopqrstuvwxyzABCXYZ");
constexpr Alphabet syntax =
    alphabet_of(U"aaabbnux01 \"\"''\\\\//,,;:..=&%#$*?+-_<>(){}[]|  \n\n\r\t\0"sv);
// What text is split, trimmed and escaped at. Such code goes wrong where these repeat, or end it.
constexpr Alphabet separators = alphabet_of(U"aaaab0      \n\n\r\t,,//..\\\"");
// The first and last of each length in UTF-8, and those that break naive handling of case, width,
// spaces and line ends.
constexpr Alphabet notable = alphabet_of(
    U"\x80\xA0\xDF\xE9\xE9\xFF\x130\x301\x3A3\x5D0\x7FF\x800\x200B\x2028\x20AC\x4E2D\xD7FF\xE000"
    U"\xFEFF\xFFFD\xFFFF\x10000\x1F600\x10FFFF");
// What parsers give a meaning, and what characters that are drawn one by one would seldom spell.
constexpr std::array<std::u32string_view, 32> fragments = {
    U"\\\"", U"\\\\",  U"\\n", U"\\u", U"\"\"", U"''", U"\r\n", U"\n\n", U"  ",   U", ",  U",,",
    U"..",   U"../",   U"//",  U"/*",  U"*/",   U"--", U"://",  U"%20",  U"%s",   U"%%",  U"${",
    U"{}",   U"&amp;", U"</",  U"]]>", U"0x",   U"-0", U"1e9",  U"nan",  U"null", U"true"};
// What a whole text is mistaken for, by length from 2.
constexpr std::array<std::array<std::u32string_view, 8>, 4> literals = {
    {{U"-0", U"-1", U"+1", U"00", U"01", U"..", U".5", U"no"},
     {U"nan", U"NaN", U"inf", U"007", U"1e9", U"0.0", U"0x0", U"-.5"},
     {U"null", U"null", U"true", U"true", U"NULL", U"None", U"-inf", U"0x1F"},
     {U"false", U"false", U"False", U"1e999", U"65536", U"1,000", U"-0.00", U"1.2.3"}}};
constexpr Alphabet padding = alphabet_of(U"          \n\n\t\r/\\\",.-0%");
constexpr std::array ascii_alphabets = {
    &printable, &printable, &printable, &printable, &any_ascii, &any_ascii, &words,  &words,
    &letters,   &numerals,  &numerals,  &digits,    &syntax,    &syntax,    &syntax, &syntax};

template <class Of>
void fill_from_bytes(Rng& rng, std::span<std::uint64_t> draws, const Of& of) {
  Rng local = rng;  // Stores to `draws` could alias a member.
  std::uint64_t* const out = draws.data();
  for (std::size_t at = 0; at < draws.size(); at += Tape::slack) {
    const std::uint64_t word = local.word();
    for_each_of_slack([&](std::size_t byte) { out[at + byte] = of(word >> (8 * byte) & 0xFFU); });
  }
  rng = local;
}

/// A short text, whose draws are the last `size`.
struct ShortText {
  std::array<std::uint64_t, 4> draws;
  std::size_t size;
};

template <std::size_t count>
constexpr std::array<ShortText, count> short_texts(
    const std::array<std::u32string_view, count>& texts) {
  std::array<ShortText, count> pieces = {};
  for (std::size_t at = 0; at < count; ++at) {
    pieces[at].size = texts[at].size();
    std::transform(texts[at].rbegin(), texts[at].rend(), pieces[at].draws.rbegin(),
                   encode_character);
  }
  return pieces;
}

void mirror(std::span<std::uint64_t> draws) {
  std::copy_n(draws.begin(), draws.size() / 2, draws.rbegin());
}

}  // namespace

template <class One>
void Distribution::fill_with_few(std::span<std::uint64_t> draws, const One& one) {
  std::array<std::uint64_t, 4> few = {};
  const std::uint64_t kinds = 1 + rng_.up_to(2);
  for (std::size_t at = 0; at < few.size(); ++at) few[at] = at < kinds ? one() : few[0];
  fill_from_bytes(rng_, draws, [&](std::uint64_t byte) { return few[byte % 4]; });
}

void Distribution::fill_characters(std::span<std::uint64_t> draws) {
  // Past the first few, the texts of a case are of one style, as those of real data are.
  const std::uint64_t roll = ++texts_ > 4 ? std::rotr(style_, 24) : rng_.word();
  if (draws.size() - 2 < literals.size() && (roll >> 10U) % 3 == 0) {
    std::ranges::transform(rng_.among(literals[draws.size() - 2]), draws.begin(),
                           encode_character);
    return;
  }
  if (theme_ == Theme::tiny || (theme_ == Theme::related && (style_ & 4096U) != 0)) {
    // Texts of the same two letters occur in each other, and overlap.
    const std::uint64_t odds = (style_ & 8192U) != 0 ? 64 : 128;
    return fill_from_bytes(rng_, draws, [=](std::uint64_t byte) { return byte < odds ? 1U : 0U; });
  }
  if (theme_ == Theme::small || theme_ == Theme::edges) return fill_with_parts(draws);
  const Alphabet& alphabet = *ascii_alphabets[roll % ascii_alphabets.size()];
  if (const std::uint64_t way = (roll >> 4U) % 8; way < 2 && theme_ != Theme::plain) {
    fill_with_few(draws, [&] { return rng_.among(way == 0 ? alphabet : separators); });
  } else {
    fill_from_bytes(rng_, draws, [&](std::uint64_t byte) { return alphabet[byte]; });
  }
  if (theme_ == Theme::mirrored) return mirror(draws);
  if (texts_ > 4 && texts_ % 4 != 0) return;
  switch ((roll >> 7U) % 8) {
    case 0:
    case 1:
      // A length that was chosen for itself is to be that of the bytes too.
      if (size_ < max_size && size_ % 5 == 4 && (roll & 0x3000U) != 0) return;
      return add_wide_characters(draws);
    case 2:
      return add_fragments(draws);
    case 3:
    case 4:
      return add_padding(draws);
    default:
      return;
  }
}

// Paths, lists and lines: a few short parts, again and again, with one separator between. They are
// laid from the end, so that both ends are often those of a part.
void Distribution::fill_with_parts(std::span<std::uint64_t> draws) {
  static constexpr auto parts =
      short_texts<16>({U"", U"", U"a", U"a", U"ab", U"A", U".", U"..", U"..", U"0", U"1", U"10",
                       U"-1", U" ", U"\\", U"\"a\""});
  static constexpr auto between =
      short_texts<8>({U"/", U"/", U",", U" ", U"\n", U"\r\n", U".", U"="});
  const ShortText& separator = between[style_ >> 13U & 7U];
  std::size_t left = draws.size();
  const auto lay = [&](const ShortText& piece) {
    // What lies before the piece is written too, and then again by the next.
    if (left >= piece.draws.size()) [[likely]] {
      std::ranges::copy(piece.draws, &draws[left - piece.draws.size()]);
    } else {
      std::copy_n(piece.draws.end() - left, left, draws.begin());
    }
    left -= std::min(left, piece.size);
  };
  while (left > 0) {
    lay(parts[rng_.index(parts.size())]);
    lay(separator);
  }
}

void Distribution::add_wide_characters(std::span<std::uint64_t> draws) {
  const std::uint64_t roll = rng_.word();
  const std::uint64_t most = roll % 4 == 0 ? draws.size() : draws.size() / 8;
  for (std::uint64_t count = 1 + scale_to(roll, most); count > 0; --count) {
    const std::uint64_t word = rng_.word();
    const std::array<std::uint64_t, 4> highest = {0xFF, 0x7FF, 0xD7FF, character_bound};
    // A mark or half a pair matters most at an end.
    const std::size_t place = count > 1 || (roll & 4U) != 0 ? rng_.index(draws.size())
                              : (roll & 8U) != 0            ? 0
                                                            : draws.size() - 1;
    draws[place] =
        (word & 4U) != 0 ? notable[word >> 56U] : 0x80 + scale_to(word, highest[word % 4] - 0x80);
  }
}

void Distribution::add_fragments(std::span<std::uint64_t> draws) {
  for (std::size_t count = 1 + draws.size() / 4; count > 0; --count) {
    const std::uint64_t roll = rng_.word();
    const auto fragment = fragments[roll % fragments.size()].substr(0, draws.size());
    const std::size_t last = draws.size() - fragment.size();
    const std::array<std::size_t, 4> places = {0, last, scale_to(roll, last), scale_to(roll, last)};
    std::ranges::transform(fragment, &draws[places[roll >> 8U & 3U]], encode_character);
  }
}

// Trimming and splitting go wrong at the ends, and where a separator repeats there.
void Distribution::add_padding(std::span<std::uint64_t> draws) {
  const std::uint64_t roll = rng_.word();
  const std::uint64_t draw = padding[roll >> 56U];
  std::ranges::fill(draws.first(std::min<std::size_t>(roll % 4, draws.size() / 2)), draw);
  std::ranges::fill(draws.last(std::min<std::size_t>(roll / 4 % 4, draws.size())), draw);
}

void Distribution::fill(DrawKind kind, std::uint64_t bound, std::span<std::uint64_t> draws) {
  if (draws.empty()) return;
  if (kind == DrawKind::character) {
    fill_characters(draws);
  } else if (kind == DrawKind::number && theme_ != Theme::plain &&
             (theme_ >= Theme::same || rng_.one_in(2))) {
    std::generate(draws.begin(), draws.end(), [&] { return position({bound}); });
  } else if (theme_ != Theme::plain && rng_.one_in(3)) {
    fill_with_few(draws, [&] {
      const std::array<std::uint64_t, 5> notables = {0, 1, bound / 2, bound / 2 + 1, bound};
      return kind == DrawKind::number && rng_.one_in(2) ? rng_.among(notables)
                                                         : rng_.up_to(bound);
    });
  } else if (bound < 32 || bound == 0xFF) {
    fill_from_bytes(rng_, draws, [=](std::uint64_t byte) { return byte * (bound + 1) >> 8U; });
  } else {
    std::generate(draws.begin(), draws.end(), [&] { return rng_.up_to(bound); });
  }
}

}  // namespace assay::detail
