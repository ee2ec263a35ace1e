#include "replayer.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "codes.hpp"

namespace assay::detail {
namespace {

constexpr std::uint64_t afresh_seed = 0;
constexpr std::uint64_t afresh_size = 10;

}  // namespace

Replayer::Replayer(const Trace& script, Ending ending, Tape& tape, ReplayLog& log,
                   PropertyRunner* watcher)
    : script_(script), ending_(ending), tape_(tape), log_(log), random_(tape, watcher) {
  marks_items = true;
  random_.start(afresh_seed, afresh_size);
  open_.reserve(64);
  log.size = 0;
  log.text_size = 0;
}

bool Replayer::at_end_of_span() const {
  return next_ >= script_.size() ||
         (script_[next_].role == TraceToken::Role::close && script_depth_ == floor_);
}

void Replayer::advance() {
  const TraceToken::Role role = script_[next_++].role;
  if (role == TraceToken::Role::open) ++script_depth_;
  if (role == TraceToken::Role::close) --script_depth_;
}

std::uint64_t Replayer::scripted(DrawKind kind, std::uint64_t bound) {
  while (!at_end_of_span() && !script_[next_].is_draw()) advance();
  if (!at_end_of_span()) {
    const TraceToken& token = script_[next_];
    const bool passes_by = token.reserved && bound < steering_bound &&
                           (token.kind != kind || token.range.bound != bound);
    if (!passes_by) return random_.record(std::min(script_[next_++].value, bound));
  }
  if (ending_ == Ending::zeros && tape_.size > script_.size() + 256) discard(*this);
  return random_.record(0);
}

void Replayer::log(const TraceToken& token) {
  if (log_.is_full()) return;
  log_.tokens[log_.size] = token;
  ++log_.size;
}

std::uint64_t Replayer::logged(DrawKind kind, const Range& range, std::uint64_t draw) {
  log({.value = draw, .range = range, .role = TraceToken::Role::draw, .kind = kind});
  return draw;
}

std::uint64_t Replayer::number(const Range& range) {
  return logged(DrawKind::number, range,
                draws_afresh() ? random_.number(range) : scripted(DrawKind::number, range.bound));
}

std::uint64_t Replayer::choice(DrawKind kind, std::uint64_t bound) {
  return logged(kind, {bound},
                draws_afresh() ? random_.choice(kind, bound) : scripted(kind, bound));
}

std::uint64_t Replayer::length(std::uint64_t least, std::uint64_t room, bool named) {
  if (room == 0) return 0;
  return logged(
      DrawKind::length, {room, 0, least},
      draws_afresh() ? random_.length(least, room, named) : scripted(DrawKind::length, room));
}

RealDraws Replayer::real(const RealRange& range) {
  constexpr Range magnitudes = {~std::uint64_t{0}};
  const bool afresh = draws_afresh();
  RealDraws drawn =
      afresh ? random_.real(range) : RealDraws{scripted(DrawKind::real, magnitudes.bound)};
  logged(DrawKind::real, magnitudes, drawn.magnitude);
  if (draws_sign(range)) {
    drawn.negative =
        logged(DrawKind::sign, {1},
               afresh ? std::uint64_t{drawn.negative} : scripted(DrawKind::sign, 1)) != 0;
  }
  return drawn;
}

Draws::Run Replayer::run(DrawKind kind, std::uint64_t bound, std::size_t count) {
  const std::size_t first = tape_.size;
  for (; count > 0 && !tape_.full(); --count) {
    const OpenItem item(*this);
    logged(kind, {bound},
           draws_afresh() ? *random_.run(kind, bound, 1).draws : scripted(kind, bound));
  }
  return {tape_.draws.data() + first, tape_.size - first};
}

void Replayer::open(SpanKind kind, Label label) {
  const OwnWork own;
  if (kind != SpanKind::item) random_.open(kind, label);
  while (!at_end_of_span() && script_[next_].role == TraceToken::Role::close) advance();
  const bool in_step = !at_end_of_span() && script_[next_].role == TraceToken::Role::open;
  open_.push_back({kind, floor_, in_step});
  if (in_step) {
    advance();
    floor_ = script_depth_;
  }
  log({.value = label, .role = TraceToken::Role::open, .span = kind});
}

void Replayer::close() {
  const Open span = open_.back();
  open_.pop_back();
  if (span.kind != SpanKind::item) random_.close();
  if (span.in_step) {
    while (!at_end_of_span()) advance();
    if (next_ < script_.size()) advance();
    floor_ = span.outer_floor;
  }
  log({.role = TraceToken::Role::close});
}

void Replayer::show(std::string_view text) {
  const OwnWork own;
  const std::size_t room = ReplayLog::text_capacity - log_.text_size;
  std::string whole = replace_all(text, {"\0", 1}, "\\0");
  if (whole.size() >= room / 2) whole = "/* too long to show */";
  // A generator of Assay's own that the body has called has no line worth showing.
  const std::string_view file = place.file;
  const bool has_line = place.line > 0 && file.find("assay/property/") == std::string_view::npos;
  whole += '\0';
  if (has_line)
    whole += fmt::format("{}:{}", file.substr(file.find_last_of("/\\") + 1), place.line);
  if (whole.size() >= room) return;
  std::copy_n(whole.c_str(), whole.size() + 1, log_.text.data() + log_.text_size);
  log_.text_size += whole.size() + 1;
}

}  // namespace assay::detail
