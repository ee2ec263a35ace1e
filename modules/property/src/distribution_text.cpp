// Which runs of draws are made: the characters of strings, and bytes.
#include <algorithm>
#include <string_view>

#include "codes.hpp"
#include "distribution.hpp"
#include "tape.hpp"
#include "weights.hpp"

namespace assay::detail {
namespace {

/// The draws that each of the 256 values of a random byte stands for.
using Alphabet = std::array<std::uint64_t, 256>;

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
constexpr Alphabet of_words = alphabet_of(U"abcdefghijklmnopqrstuvwxyz   AZ_");
constexpr Alphabet of_numerals = alphabet_of(U"01234567890123456789000119-+.ex ");
constexpr Alphabet of_digits = alphabet_of(U"0123456789000199");
constexpr Alphabet of_letters = alphabet_of(U"abcdefghijklmnopqrstuvwxyzABCXYZ");
constexpr Alphabet of_syntax =
    alphabet_of(U"aaabbnux01 \"\"''\\\\//,,;:..=&%#$*?+-_<>(){}[]|  \n\n\r\t\0"sv);
// What text is split, trimmed and escaped at. Such code goes wrong where these repeat, or end it.
constexpr Alphabet separators = alphabet_of(U"aaaab0      \n\n\r\t,,//..\\\"");
// The first and last of each length in UTF-8, and those that break naive handling of case, width,
// spaces and line ends.
constexpr Alphabet notable_characters = alphabet_of(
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
constexpr std::array ascii_alphabets = {&printable,  &printable,   &printable,   &printable,
                                        &any_ascii,  &any_ascii,   &of_words,    &of_words,
                                        &of_letters, &of_numerals, &of_numerals, &of_digits,
                                        &of_syntax,  &of_syntax,   &of_syntax,   &of_syntax};

constexpr std::size_t varied_texts = 4;

enum class Addition : std::uint8_t { none, with_wide_characters, with_fragments, with_padding };
constexpr auto additions = weighted<8, Addition>({{Addition::none, 3},
                                                  {Addition::with_wide_characters, 2},
                                                  {Addition::with_fragments, 1},
                                                  {Addition::with_padding, 2}});

/// Calls `put` with each place up to `size`, and a random byte. It goes on into the slack.
template <class Put>
ASSAY_DETAIL_ALWAYS_INLINE void for_random_bytes(Rng& rng, std::size_t size, const Put& put) {
  Rng local = rng;  // What `put` stores could alias a member.
  for (std::size_t at = 0; at < size; at += Tape::slack) {
    const std::uint64_t word = local.word();
    for_each_of_slack(
        [&](std::size_t byte) { put(at + byte, static_cast<std::uint8_t>(word >> (8 * byte))); });
  }
  rng = local;
}

/// One to three of what `one` gives, with the first in the other places.
template <class One>
std::array<std::uint64_t, 4> few_of(Rng& rng, const One& one) {
  const std::uint64_t kinds = 1 + rng.up_to(2);
  const std::uint64_t first = one();
  return {first, either(kinds > 1, one(), first), either(kinds > 2, one(), first), first};
}

/// Each character is the entry of `ascii` that some random bits pick.
template <std::size_t size>
void fill_from(const std::array<std::uint64_t, size>& ascii, Rng& rng,
               std::span<std::uint64_t> draws, char* text) {
  for_random_bytes(rng, draws.size(),
                   [&ascii, text, out = draws.data()](std::size_t at, std::uint8_t byte) {
                     const std::uint64_t draw = ascii[byte % size];
                     out[at] = draw;
                     text[at] = ascii_by_draw[static_cast<std::size_t>(draw)];
                   });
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

}  // namespace

bool Distribution::fill_characters(std::span<std::uint64_t> draws, char* text) {
  if (draws.empty()) return true;
  // Past the first few, the texts of a case are of one style, as those of real data are.
  if (++texts_ <= varied_texts + 1) text_style_ = rng_.word();
  Roll roll(text_style_);
  const Alphabet& alphabet = *roll.among(ascii_alphabets);
  const std::size_t variety = roll.below<8>();
  const Addition addition = roll.among(additions);

  if (roll.below<16>() < 5 && draws.size() - 2 < literals.size()) {
    std::ranges::transform(rng_.among(literals[draws.size() - 2]), draws.begin(), encode_character);
    return false;
  }
  if (theme_ == Theme::small || theme_ == Theme::edges) {
    fill_with_parts(draws);
    return false;
  }
  if (variety < 2 && theme_ != Theme::plain) {
    const auto one = [&] { return rng_.among(variety == 0 ? alphabet : separators); };
    fill_from(few_of(rng_, one), rng_, draws, text);
  } else {
    fill_from(alphabet, rng_, draws, text);
  }
  if (texts_ > varied_texts && texts_ % 4 != 0) return true;
  switch (addition) {
    case Addition::with_wide_characters:
      add_wide_characters(draws);
      return false;
    case Addition::with_fragments:
      add_fragments(draws);
      return false;
    case Addition::with_padding:
      add_padding(draws, text);
      return true;
    case Addition::none:
      break;
  }
  return true;
}

// Paths, lists and lines: a few short parts, again and again, with one separator between. They are
// laid from the end, so that both ends are often those of a part.
void Distribution::fill_with_parts(std::span<std::uint64_t> draws) {
  static constexpr auto parts =
      short_texts<16>({U"", U"", U"a", U"a", U"ab", U"A", U".", U"..", U"..", U"0", U"1", U"10",
                       U"-1", U" ", U"\\", U"\"a\""});
  static constexpr auto between =
      short_texts<8>({U"/", U"/", U",", U" ", U"\n", U"\r\n", U".", U"="});
  const ShortText& separator = between[trait(Trait::separator).below<between.size()>()];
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
  static constexpr std::array<std::uint64_t, 4> highest = {0xFF, 0x7FF, 0xD7FF, character_bound};
  const auto character = [&] {
    Roll roll = rng_.roll();
    const std::uint64_t any = 0x80 + roll.up_to(roll.among(highest) - 0x80);
    const std::uint64_t known = roll.among(notable_characters);
    return either(roll.one_in<2>(), known, any);
  };
  Roll roll = rng_.roll();
  const std::uint64_t most = roll.one_in<4>() ? draws.size() : draws.size() / 8;
  for (std::uint64_t more = roll.up_to(most); more > 0; --more) {
    const std::uint64_t drawn = character();
    draws[rng_.index(draws.size())] = drawn;
  }
  // A mark or half a pair matters most at an end.
  const std::size_t anywhere = rng_.index(draws.size());
  draws[roll.among(std::array<std::size_t, 4>{0, draws.size() - 1, anywhere, anywhere})] =
      character();
}

void Distribution::add_fragments(std::span<std::uint64_t> draws) {
  for (std::size_t count = 1 + draws.size() / 4; count > 0; --count) {
    Roll roll = rng_.roll();
    const auto fragment = roll.among(fragments).substr(0, draws.size());
    const std::size_t last = draws.size() - fragment.size();
    const auto anywhere = static_cast<std::size_t>(roll.up_to(last));
    const std::array<std::size_t, 4> places = {0, last, anywhere, anywhere};
    std::ranges::transform(fragment, &draws[roll.among(places)], encode_character);
  }
}

// Trimming and splitting go wrong at the ends, and where a separator repeats there.
void Distribution::add_padding(std::span<std::uint64_t> draws, char* text) {
  Roll roll = rng_.roll();
  const std::uint64_t draw = roll.among(padding);
  const auto pad = [&](std::size_t from, std::size_t to) {
    for (std::size_t at = from; at < to; ++at) {
      draws[at] = draw;
      text[at] = static_cast<char>(decode_character(draw));
    }
  };
  pad(0, std::min(roll.below<4>(), draws.size() / 2));
  pad(draws.size() - std::min(roll.below<4>(), draws.size()), draws.size());
}

void Distribution::fill(DrawKind kind, std::uint64_t bound, std::span<std::uint64_t> draws) {
  if (draws.empty()) return;
  std::uint64_t* const out = draws.data();
  if (kind == DrawKind::number && theme_ != Theme::plain &&
      (theme_ >= Theme::same || rng_.one_in(2))) {
    fill_integers({bound}, draws);
  } else if (theme_ != Theme::plain && rng_.one_in(3)) {
    const auto few = few_of(rng_, [&] {
      const std::array<std::uint64_t, 5> notables = {0, 1, bound / 2, bound / 2 + 1, bound};
      return kind == DrawKind::number && rng_.one_in(2) ? rng_.among(notables) : rng_.up_to(bound);
    });
    for_random_bytes(rng_, draws.size(),
                     [&](std::size_t at, std::uint8_t byte) { out[at] = few[byte % 4]; });
  } else if (bound < 32 || bound == 0xFF) {
    for_random_bytes(rng_, draws.size(), [=](std::size_t at, std::uint8_t byte) {
      out[at] = byte * (bound + 1) >> 8U;
    });
  } else {
    std::generate(draws.begin(), draws.end(), [&] { return rng_.up_to(bound); });
  }
}

}  // namespace assay::detail
