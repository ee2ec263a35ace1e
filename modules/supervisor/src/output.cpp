#include "assay/supervisor/output.hpp"

#include "assay/base/format.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t kept_at_each_end = std::size_t{128} << 10;
constexpr std::size_t pipe_capacity = std::size_t{64} << 10;
constexpr std::string_view mark_start(
    "\0\x1b"
    "assay\0",
    8);

}  // namespace

std::string_view KeptOutput::add(std::string_view bytes) {
  const std::string_view to_head = bytes.substr(0, each_end_ - head_.size());
  head_ += to_head;
  tail_ += bytes.substr(to_head.size());
  if (tail_.size() > 4 * each_end_) {
    const std::size_t excess = tail_.size() - each_end_;
    tail_.erase(0, excess);
    dropped_ += excess;
  }
  return to_head;
}

std::string KeptOutput::rest() const {
  if (dropped_ == 0 && tail_.size() <= each_end_) return tail_;
  const std::size_t excess = tail_.size() - each_end_;
  return fmt::format("\n[... {} bytes left out ...]\n", dropped_ + excess) + tail_.substr(excess);
}

std::string abridged_passing_output(std::string_view output) {
  KeptOutput kept(2048);
  kept.add(output);
  return kept.text();
}

void mark_output(OutputMark mark, std::uint64_t marked_output) {
  if (marked_output == 0 || os::pipe_id(os::standard_output) != marked_output) return;
  os::flush_streams();
  os::write_all(os::standard_output, std::string(mark_start) + static_cast<char>(mark));
}

OutputPipe::OutputPipe(Relay relay)
    : pipe_(os::make_pipe()),
      relay_(relay),
      kept_(kept_at_each_end),
      id_(relay == Relay::everything ? 0 : os::pipe_id(read_end())) {
  os::set_blocking(read_end(), false);
}

bool OutputPipe::pump() {
  // Most tests print little or nothing, and should not pay for a large buffer.
  if (buffer_.empty()) buffer_.resize(512);
  const std::size_t count = os::read_arrived(read_end(), buffer_).value_or(0);
  if (count == 0) return false;
  undecided_.append(buffer_, 0, count);
  std::string_view rest = undecided_;
  for (std::size_t at = 0; (at = rest.find(mark_start.front(), at)) != std::string_view::npos;) {
    if (!mark_start.starts_with(rest.substr(at, mark_start.size()))) {
      ++at;
      continue;
    }
    add(rest.substr(0, at));
    rest.remove_prefix(std::exchange(at, 0));
    if (rest.size() <= mark_start.size()) break;
    obey(static_cast<OutputMark>(rest[mark_start.size()]));
    rest.remove_prefix(mark_start.size() + 1);
  }
  if (!mark_start.starts_with(rest)) add(std::exchange(rest, {}));
  undecided_ = std::string(rest);
  if (count == buffer_.size()) buffer_.resize(pipe_capacity);
  return true;
}

void OutputPipe::add(std::string_view bytes) {
  if (tap) tap(bytes);
  const std::string_view to_head = (held_ ? *held_ : kept_).add(bytes);
  if (relay_ == Relay::nothing || held_ || bytes.empty()) return;
  os::write_all(os::standard_output, relay_ == Relay::kept ? to_head : bytes);
  line_is_open_ = bytes.back() != '\n';
}

void OutputPipe::obey(OutputMark mark) {
  const std::optional<KeptOutput> held = std::exchange(held_, std::nullopt);
  if (mark == OutputMark::forget) kept_ = KeptOutput(kept_at_each_end);
  if (held && (mark == OutputMark::release || mark == OutputMark::hold)) add(held->text());
  if (mark == OutputMark::hold) held_.emplace(kept_at_each_end);
}

void OutputPipe::drain() {
  // Bounded, since a process that could not be ended may still be writing.
  constexpr int most_reads = 64;
  for (int reads = 0; reads < most_reads && pump();) ++reads;
  add(std::exchange(undecided_, {}));
}

void OutputPipe::append(std::string_view text) {
  if (text.empty()) return;
  drain();
  add(text);
}

std::string OutputPipe::take_held() {
  drain();
  return held_ ? std::exchange(held_, std::nullopt)->text() : "";
}

std::string OutputPipe::take() {
  drain();
  obey(OutputMark::release);
  if (relay_ == Relay::kept) os::write_all(os::standard_output, kept_.rest());
  if (std::exchange(line_is_open_, false)) os::write_all(os::standard_output, "\n");
  return std::exchange(kept_, KeptOutput(kept_at_each_end)).text();
}

}  // namespace assay::detail
