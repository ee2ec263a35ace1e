#include "ctest_pattern.hpp"

#include <algorithm>
#include <utility>

namespace assay::detail {
namespace {

using PatternStep = CTestPattern::Step;
using StepKind = PatternStep::Kind;

/// The code of a part of an expression.
struct PatternPart {
  std::vector<PatternStep> steps = {};
  bool takes_a_byte = false;

  std::ptrdiff_t size() const { return std::ssize(steps); }
  void append(const PatternPart& other) {
    steps.insert(steps.end(), other.steps.begin(), other.steps.end());
  }
};

class PatternParser {
 public:
  explicit PatternParser(std::string_view expression) : rest_(expression) {}

  /// Empty when the expression is malformed.
  std::vector<PatternStep> parse() {
    PatternPart whole = alternatives();
    whole.steps.push_back({StepKind::match});
    return is_malformed_ || !rest_.empty() ? std::vector<PatternStep>() : std::move(whole.steps);
  }

 private:
  bool next_is(std::string_view any_of) const {
    return !rest_.empty() && any_of.find(rest_[0]) != std::string_view::npos;
  }
  bool take(char wanted) {
    const bool is_next = rest_.starts_with(wanted);
    if (is_next) rest_.remove_prefix(1);
    return is_next;
  }
  unsigned char take_any() {
    is_malformed_ = is_malformed_ || rest_.empty();
    const char byte = rest_.empty() ? '\0' : rest_[0];
    take(byte);
    return static_cast<unsigned char>(byte);
  }

  PatternPart alternatives() {
    PatternPart first;
    while (!rest_.empty() && !next_is("|)")) {
      const PatternPart next = repeated();
      first.append(next);
      first.takes_a_byte = first.takes_a_byte || next.takes_a_byte;
    }
    if (!take('|')) return first;
    const PatternPart others = alternatives();
    first.steps.insert(first.steps.begin(), {StepKind::fork, first.size() + 2});
    first.steps.push_back({StepKind::jump, others.size() + 1});
    first.append(others);
    first.takes_a_byte = first.takes_a_byte && others.takes_a_byte;
    return first;
  }

  PatternPart repeated() {
    PatternPart part = single();
    if (!next_is("*+?")) return part;
    const unsigned char how = take_any();
    is_malformed_ = is_malformed_ || next_is("*+?") || (how != '?' && !part.takes_a_byte);
    if (how != '?') part.steps.push_back({StepKind::fork, -part.size()});
    if (how != '+') part.steps.insert(part.steps.begin(), {StepKind::fork, part.size() + 1});
    part.takes_a_byte = how == '+';
    return part;
  }

  PatternPart single() {
    if (take('^')) return {{{StepKind::at_start}}};
    if (take('$')) return {{{StepKind::at_end}}};
    if (take('(')) {
      PatternPart group = alternatives();
      is_malformed_ = !take(')') || is_malformed_;
      return group;
    }
    is_malformed_ = is_malformed_ || next_is("*+?");
    std::bitset<256> bytes;
    if (take('.')) {
      bytes.set();
    } else if (take('[')) {
      bytes = byte_class();
    } else {
      take('\\');
      bytes.set(take_any());
    }
    return {{{StepKind::byte, 0, bytes}}, true};
  }

  /// A backslash is itself here.
  std::bitset<256> byte_class() {
    const bool is_negated = take('^');
    std::bitset<256> bytes;
    std::size_t last = take_any();
    for (bytes.set(last); !is_malformed_ && !take(']'); bytes.set(last)) {
      const bool is_range = rest_.starts_with('-') && !rest_.starts_with("-]");
      if (is_range) take('-');
      const std::size_t from = std::exchange(last, take_any());
      is_malformed_ = is_malformed_ || (is_range && from > last);
      for (std::size_t byte = from; is_range && byte < last; ++byte) bytes.set(byte);
    }
    return is_negated ? ~bytes : bytes;
  }

  std::string_view rest_;
  bool is_malformed_ = false;
};

}  // namespace

CTestPattern::CTestPattern(std::string_view expression)
    : steps_(PatternParser(expression).parse()), now_(no_threads()), next_(no_threads()) {
  if (is_malformed()) return;
  follow(0, next_, false, false);
  openings_ = next_.waiting;
  for (const std::size_t step : openings_) first_bytes_ |= steps_[step].bytes;
  follow(0, now_, true, false);
}

void CTestPattern::follow(std::size_t step, Threads& threads, bool at_start, bool at_end) const {
  if (threads.reached[step]) return;
  threads.reached[step] = true;
  const StepKind kind = steps_[step].kind;
  if (kind == StepKind::match) threads.matched = true;
  if (kind == StepKind::byte || (kind == StepKind::at_end && !at_end))
    threads.waiting.push_back(step);
  if (kind == StepKind::fork || kind == StepKind::jump)
    follow(step + static_cast<std::size_t>(steps_[step].jump), threads, at_start, at_end);
  if (kind == StepKind::fork || (kind == StepKind::at_start && at_start) ||
      (kind == StepKind::at_end && at_end))
    follow(step + 1, threads, at_start, at_end);
}

void CTestPattern::feed(std::string_view bytes) {
  is_at_start_ = is_at_start_ && bytes.empty();
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    if (now_.matched) return;
    if (now_.waiting.empty() && !first_bytes_[byte]) continue;
    next_.waiting.clear();
    next_.reached.assign(steps_.size(), false);
    next_.matched = false;
    for (const std::vector<std::size_t>* steps : {&now_.waiting, &openings_}) {
      for (const std::size_t step : *steps) {
        if (steps_[step].bytes[byte]) follow(step + 1, next_, false, false);
      }
    }
    std::swap(now_, next_);
  }
}

bool CTestPattern::matches() const {
  if (now_.matched || is_malformed()) return now_.matched;
  Threads last = no_threads();
  follow(0, last, is_at_start_, true);
  for (const std::size_t step : now_.waiting) follow(step, last, is_at_start_, true);
  return last.matched;
}

}  // namespace assay::detail
