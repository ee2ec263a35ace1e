#include "progress.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/events.hpp"
#include "formats.hpp"
#include "readable.hpp"

namespace assay::detail {
namespace {

using namespace std::chrono_literals;

constexpr auto slow_after = 10s;
constexpr auto count_every = 30s;
constexpr auto redraw_every = 50ms;
constexpr std::size_t bar_width = 24;
constexpr std::size_t most_running_lines = 8;

}  // namespace

void ProgressBoard::start(std::size_t tests, int jobs, Time now) {
  expected_ = tests;
  started_ = last_count_ = now;
  news_ += fmt::format("Running {} with {}\n", counted(tests, "test"),
                       counted(static_cast<std::uint64_t>(jobs), "job"));
}

void ProgressBoard::occupy(int job, const std::string& name, Time now) {
  running_[job] = {.name = name, .since = now, .next_remark = slow_after};
}

void ProgressBoard::finish(const Outcome& outcome, bool in_full) {
  ++finished_;
  totals_.add(outcome.status);
  if (outcome.status != Status::failed && outcome.status != Status::flaky) return;
  if (in_full) {
    news_ += failure_in_full(outcome, palette_);
    return;
  }
  news_ += fmt::format("{} {} ({})\n", palette_.badge(outcome.status), visible_line(outcome.name),
                       duration_text(outcome.duration_ms));
}

void ProgressBoard::remark(const std::string& text) {
  news_ += fmt::format("{} {}\n", palette_.paint(Ink::cyan, "note:"), visible(trim(text)));
}

void ProgressBoard::remark_on_slow_tests(Time now) {
  for (auto& [job, test] : running_) {
    if (now - test.since < test.next_remark) continue;
    news_ += fmt::format("{} {} (over {} s)\n", palette_.paint(Ink::yellow, "SLOW "),
                         visible_line(test.name), test.next_remark.count());
    test.next_remark *= 3;
  }
}

void ProgressBoard::remark_on_count(Time now) {
  if (now - last_count_ < count_every) return;
  last_count_ = now;
  news_ +=
      fmt::format("{} of {} done after {}: {}\n", finished_, expected_,
                  duration_text(milliseconds_in(now - started_)), totals_text(totals_, palette_));
}

std::string ProgressBoard::bar_line(std::size_t width, Time now) const {
  // --repeat and --until-fail may finish more than was announced.
  const std::size_t filled =
      std::min(bar_width, finished_ * bar_width / std::max<std::size_t>(expected_, 1));
  const std::string words =
      fmt::format("{}/{}  {}  {} s", finished_, expected_, totals_text(totals_, Palette(false)),
                  std::chrono::duration_cast<std::chrono::seconds>(now - started_).count());
  if (words.size() + bar_width + 3 > width) return shortened(words, width);
  return fmt::format(
      "[{}{}] {}",
      palette_.paint(totals_.any_bad() ? Ink::red : Ink::green, std::string(filled, '=')),
      std::string(bar_width - filled, ' '), words);
}

std::vector<std::string> ProgressBoard::live_lines(os::TerminalSize size, Time now) const {
  const std::size_t width = size.columns - 1;
  std::vector<const Running*> oldest_first;
  oldest_first.reserve(running_.size());
  for (const auto& [job, test] : running_) oldest_first.push_back(&test);
  std::ranges::stable_sort(oldest_first, {}, &Running::since);

  std::vector<std::string> shown = {bar_line(width, now)};
  const std::size_t listed = std::min({oldest_first.size(), most_running_lines, size.rows / 3});
  for (std::size_t i = 0; i < listed; ++i) {
    const auto age = now - oldest_first[i]->since;
    const bool slow = age >= slow_after;
    const std::string line = fmt::format("{:>7.1f} s  {}{}", milliseconds_in(age) / 1000,
                                         slow ? "SLOW " : "", visible_line(oldest_first[i]->name));
    shown.push_back(palette_.paint(slow ? Ink::yellow : Ink::dim, shortened(line, width)));
  }
  if (listed > 0 && listed < oldest_first.size()) {
    const std::string more = fmt::format("{:11}and {} more", "", oldest_first.size() - listed);
    shown.push_back(palette_.paint(Ink::dim, shortened(more, width)));
  }
  return shown;
}

void Progress::run_started(std::size_t tests, int jobs) {
  board_.start(tests, jobs, Clock::now());
  running_ = true;
  show();
}

void Progress::job_started(int job, const std::string& name) {
  board_.occupy(job, name, Clock::now());
}

void Progress::test_finished(const Outcome& outcome) {
  board_.finish(outcome, is_watched_);
  if (board_.has_news()) show();
}

void Progress::notice(const std::string& text) {
  board_.remark(text);
  show();
}

void Progress::tick() {
  const auto now = Clock::now();
  board_.remark_on_slow_tests(now);
  if (!live_) board_.remark_on_count(now);
  if (board_.has_news() || (live_ && now - drawn_ >= redraw_every)) show();
}

void Progress::run_finished() {
  running_ = false;
  show();
}

void Progress::show() {
  std::string text = bar_.erase() + board_.take_news();
  if (live_ && running_) {
    drawn_ = Clock::now();
    text += bar_.draw(board_.live_lines(os::terminal_size(console_.descriptor()), drawn_));
  }
  if (!text.empty()) console_.write(text);
}

}  // namespace assay::detail
