#include "assay/property/choices.hpp"

#include <algorithm>
#include <cmath>

#include "assay/base/encoding.hpp"
#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/trial/reporting.hpp"
#include "characters.hpp"
#include "codes.hpp"
#include "tape.hpp"

namespace assay {
namespace detail {
namespace {

std::vector<std::string_view> code_points_of(std::string_view alphabet) {
  std::vector<std::string_view> points;
  for (std::string_view rest = alphabet; !rest.empty();) {
    const std::size_t length = utf8_length(rest);
    if (length == 0) {
      refuse("the alphabet " + quote(alphabet) +
             " is not UTF-8. For raw bytes use list and choose.");
    }
    points.push_back(rest.substr(0, length));
    rest.remove_prefix(length);
  }
  return points;
}

}  // namespace

std::size_t draw_length(Draws& draws, std::size_t least, std::size_t most) {
  return least + static_cast<std::size_t>(
                     draws.length(least, room_of_list(least, most), most != any_length));
}

double Draws::real_value(const RealRange& range) { return decode_real(range, real(range)); }

double draw_real(Draws& draws, const RealRange& range) {
  return range.low >= range.high ? range.low : draws.real_value(range);
}

std::string Draws::text(std::size_t least, std::size_t most) {
  const OpenSpan span(*this, SpanKind::list, label_for<std::string>());
  return characters_of_run(*this, draw_length(*this, least, most));
}

std::string draw_string(Draws& draws, std::size_t least, std::size_t most,
                        std::string_view alphabet) {
  const OpenSpan span(draws, SpanKind::list, label_for<std::string_view>());
  if (alphabet.empty() && least > 0)
    refuse("a string with a least length needs an alphabet that is not empty.");
  if (alphabet.empty()) return {};
  const bool ascii =
      std::all_of(alphabet.begin(), alphabet.end(), [](char unit) { return (unit & 0x80) == 0; });
  const auto points = ascii ? std::vector<std::string_view>() : code_points_of(alphabet);
  const std::size_t bound = (ascii ? alphabet.size() : points.size()) - 1;
  const std::size_t count = draw_length(draws, least, most);
  draws.alphabet = alphabet;
  const auto [picks, size] = bound > 0 ? draws.run(DrawKind::pick, bound, count) : Draws::Run();
  draws.alphabet = {};

  std::string text(ascii ? count : 0, alphabet[0]);
  if (ascii) {
    std::transform(picks, picks + size, text.data(),
                   [&](auto pick) { return alphabet[static_cast<std::size_t>(pick)]; });
  } else {
    for (std::size_t at = 0; at < count; ++at)
      text += points[at < size ? static_cast<std::size_t>(picks[at]) : 0];
  }
  return text;
}

char32_t draw_character(Draws& draws) {
  const Draws::Run run = draws.run(DrawKind::character, character_bound, 1);
  return decode_character(run.size > 0 ? *run.draws : 0);
}

void draw_unique(Draws& draws, std::size_t least, std::size_t most, FunctionRef<bool()> add) {
  draws.has_keys = true;
  std::size_t size = 0;
  for (std::size_t left = draw_length(draws, least, most); left > 0; --left) {
    const OpenItem item(draws);
    // A repeated item is dropped, unless the list cannot do without it. So a shrink attempt that
    // makes two items equal only makes the list shorter.
    const bool is_needed = size + left <= least;
    bool is_added = add();
    for (std::size_t tries = 50 + 10 * least; is_needed && !is_added; is_added = add()) {
      if (tries-- == 0) discard(draws);
    }
    size += is_added ? 1 : 0;
  }
}

std::size_t draw_weighted(Draws& draws, const double* weights, std::size_t count) {
  const auto is_usual = [](double weight) { return std::isfinite(weight) && weight > 0; };
  if (count > 1 && std::all_of(weights, weights + count, is_usual)) {
    return static_cast<std::size_t>(draws.weighted(weights, count));
  }
  const OwnWork own;
  std::vector<double> possible;
  std::vector<std::size_t> positions;
  for (std::size_t index = 0; index < count; ++index) {
    if (!std::isfinite(weights[index]) || weights[index] < 0) {
      refuse("weighted was given the weight " + print(weights[index]) +
             ". Each must be 0 or more.");
    }
    if (weights[index] <= 0) continue;
    possible.push_back(weights[index]);
    positions.push_back(index);
  }
  if (possible.empty()) refuse("weighted was given no weight above 0.");
  if (possible.size() == 1) return positions[0];
  return positions[static_cast<std::size_t>(draws.weighted(possible.data(), possible.size()))];
}

void discard(Draws& draws) {
  draws.discarded = true;
  throw Leaving();
}

void refuse(const std::string& message) { throw Leaving{message}; }

}  // namespace detail

std::string Choices::string(std::size_t min_chars, std::size_t max_chars, Position at) {
  std::string text = draws_.text(min_chars, max_chars);
  if (shows()) draws_.show_at(detail::quote(text), at);
  return text;
}

std::string Choices::string(std::size_t min_chars, std::size_t max_chars, std::string_view alphabet,
                            Position at) {
  return shown(detail::draw_string(draws_, min_chars, max_chars, alphabet), at);
}

std::string Choices::matching(std::string_view pattern, Position at) {
  return shown(detail::draw_matching(draws_, pattern), at);
}

std::vector<std::uint8_t> Choices::bytes(std::size_t min, std::size_t max, Position at) {
  using Bytes = std::vector<std::uint8_t>;
  return spanned<Bytes>(detail::SpanKind::list, detail::label_for<Bytes>(), at, [&] {
    Bytes drawn(detail::draw_length(draws_, min, max));
    const auto [numbers, size] = draws_.run(detail::DrawKind::number, 0xFF, drawn.size());
    std::transform(numbers, numbers + size, drawn.begin(),
                   [](std::uint64_t number) { return static_cast<std::uint8_t>(number); });
    return drawn;
  });
}

}  // namespace assay
