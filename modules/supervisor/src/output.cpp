#include "assay/supervisor/output.hpp"

#include "assay/base/format.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t kept_at_each_end = std::size_t{128} << 10;
constexpr std::size_t pipe_capacity = std::size_t{64} << 10;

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

OutputPipe::OutputPipe(Relay relay)
    : pipe_(os::make_pipe()), relay_(relay), kept_(kept_at_each_end) {
  os::set_blocking(read_end(), false);
}

bool OutputPipe::pump() {
  // Most tests print little or nothing, and should not pay for a large buffer.
  if (buffer_.empty()) buffer_.resize(512);
  const std::size_t count = os::read_some(read_end(), buffer_).value_or(0);
  if (count == 0) return false;
  const std::string_view bytes(buffer_.data(), count);
  const std::string_view to_head = kept_.add(bytes);
  if (relay_ != Relay::nothing) {
    os::write_all(os::standard_output, relay_ == Relay::kept ? to_head : bytes);
    line_is_open_ = bytes.back() != '\n';
  }
  if (count == buffer_.size()) buffer_.resize(pipe_capacity);
  return true;
}

std::string OutputPipe::take() {
  // Bounded, since a process that could not be ended may still be writing.
  constexpr int most_reads = 64;
  for (int reads = 0; reads < most_reads && pump();) ++reads;
  if (relay_ == Relay::kept) os::write_all(os::standard_output, kept_.rest());
  if (std::exchange(line_is_open_, false)) os::write_all(os::standard_output, "\n");
  return std::exchange(kept_, KeptOutput(kept_at_each_end)).text();
}

}  // namespace assay::detail
