// Showing a run while it goes on. The board knows what to say and is told the time, so that it can
// be tested with no clock and no terminal; Progress gives it both.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "assay/harness/run_report.hpp"
#include "assay/system/terminal.hpp"
#include "console.hpp"

namespace assay::detail {

class ProgressBoard {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit ProgressBoard(Palette palette) : palette_(palette) {}

  void start(std::size_t tests, int jobs, Time now);
  void occupy(int job, const std::string& name, Time now);
  void vacate(int job) { running_.erase(job); }
  /// A failure gets one line, unless it is to be shown `in_full`.
  void finish(const Outcome& outcome, bool in_full = false);
  void remark(const std::string& text);
  /// Names a test that has run for 10 s, and again each time that has trebled.
  void remark_on_slow_tests(Time now);
  /// Says how far the run has come, twice a minute.
  void remark_on_count(Time now);

  bool has_news() const { return !news_.empty(); }
  /// The lines that are to stay on the screen, each given once.
  std::string take_news() { return std::exchange(news_, {}); }
  /// The bar, then the running tests, oldest first. They fit `size`.
  std::vector<std::string> live_lines(os::TerminalSize size, Time now) const;

 private:
  struct Running {
    std::string name;
    Time since;
    std::chrono::seconds next_remark;
  };

  std::string bar_line(std::size_t width, Time now) const;

  Palette palette_;
  std::size_t expected_ = 0;
  std::size_t finished_ = 0;
  Totals totals_;
  Time started_;
  Time last_count_;
  std::map<int, Running> running_;
  std::string news_;
};

class Progress final : public RunObserver {
 public:
  /// See ReportOptions for `is_watched`.
  Progress(Console console, bool live, bool is_watched = false)
      : console_(console), board_(console.palette()), live_(live), is_watched_(is_watched) {}

  void run_started(std::size_t tests, int jobs) override;
  void job_started(int job, const std::string& name) override;
  void job_finished(int job) override { board_.vacate(job); }
  void test_finished(const Outcome& outcome) override;
  void test_interrupted(const Outcome& outcome) override {
    if (!is_watched_) test_finished(outcome);
  }
  void notice(const std::string& text) override;
  void tick() override;
  void run_finished() override;

 private:
  using Clock = std::chrono::steady_clock;

  void show();

  Console console_;
  ProgressBoard board_;
  bool live_;
  bool is_watched_;
  bool running_ = false;
  LiveLines bar_;
  Clock::time_point drawn_;
};

}  // namespace assay::detail
