#include "assay/system/replaced_stream.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "assay/system/platform.hpp"
#include "assay/system/process_tree.hpp"
#include "file_calls.hpp"
#include "stream_calls.hpp"

namespace assay::detail::os {

namespace {

constinit CapturedOutput* newest_capture = nullptr;

Descriptor stream_file(std::string_view content) {
  Descriptor file = make_stream_file();
  if (!file || !write_all(file.get(), content) || !rewind_file(file.get()))
    throw_errno("replace", "a standard stream");
  return file;
}

}  // namespace

ReplacedStream::~ReplacedStream() { restore(); }

FedInput::FedInput(std::string_view content) : file_(stream_file(content)), replaced_(0, file_) {}

std::size_t FedInput::position() const { return position_in(file_.get()); }

CapturedOutput::CapturedOutput(int number)
    : file_(stream_file({})), funnel_(std::make_unique<Funnel>(file_.get())), owner_(process_id()) {
  replaced_.emplace(number, funnel_->mouth());
  older_ = std::exchange(newest_capture, this);
  [[maybe_unused]] static const int registered = std::atexit([] {
    std::fflush(stdout);
    spill_all();
  });
}

CapturedOutput::~CapturedOutput() {
  CapturedOutput** link = &newest_capture;
  while (*link != nullptr && *link != this) link = &(*link)->older_;
  if (*link != nullptr) *link = older_;
}

void CapturedOutput::spill_all() {
  while (newest_capture != nullptr && newest_capture->owner_ == process_id()) {
    const CapturedOutput& capture = *std::exchange(newest_capture, newest_capture->older_);
    const int stream = capture.replaced_->restore();
    capture.funnel_->wait_until_drained();
    std::array<char, 1024> buffer{};
    for (std::size_t at = capture.cleared_;;) {
      const std::ptrdiff_t count = read_bytes_at(capture.file_.get(), buffer, at);
      if (count <= 0 || !write_all(stream, {buffer.data(), static_cast<std::size_t>(count)})) break;
      at += static_cast<std::size_t>(count);
    }
  }
}

std::size_t CapturedOutput::drained_size() const {
  if (!funnel_->wait_until_drained()) {
    errno = EPIPE;
    throw_errno("read", "a captured stream");
  }
  const auto status = status_of(file_.get());
  if (!status) throw_errno("measure", "a captured stream");
  return static_cast<std::size_t>(status->size);
}

std::string CapturedOutput::content() const {
  std::string bytes(drained_size() - cleared_, '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const std::ptrdiff_t count =
        read_bytes_at(file_.get(), std::span(bytes).subspan(done), cleared_ + done);
    if (count <= 0) throw_errno("read", "a captured stream");
    done += static_cast<std::size_t>(count);
  }
  return bytes;
}

void CapturedOutput::clear() { cleared_ = drained_size(); }

void give_back_read_ahead() {
  if (!is_windows) std::fflush(stdin);
  drop_read_ahead();
  std::clearerr(stdin);
}

}  // namespace assay::detail::os
