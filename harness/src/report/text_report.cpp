// The report for the terminal. What needs action comes last, where the eye is when a run ends.
#include <algorithm>
#include <array>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/interleave/explore.hpp"
#include "assay/outcome/describe.hpp"
#include "details.hpp"
#include "formats.hpp"
#include "readable.hpp"

namespace assay::detail {
namespace {

/// An interrupted run may leave 100,000 tests without a verdict; nobody reads that many names.
constexpr std::size_t most_listed = 50;

class TextReport {
 public:
  TextReport(const RunReport& report, const Palette& palette, TextSink sink)
      : report_(report), totals_(report.tests), palette_(palette), sink_(sink) {}

  void write(bool with_failures) {
    for (const Outcome& test : report_.tests) {
      if (test.status != Status::stale) write_remarks(test);
    }
    if (skips_ > most_listed)
      sink_(fmt::format("      and {} more skipped\n", skips_ - most_listed));
    if (threadless_ > 0) {
      sink_(fmt::format("{} {} that started no thread\n", palette_.badge(Status::skipped),
                        counted(threadless_, "test")));
    }
    for (const Status status : {Status::flaky, Status::failed}) {
      for (const Outcome& test : report_.tests) {
        if (test.status == status && (with_failures || test.repeats)) write_in_full(test);
      }
    }
    write_summary(with_failures);
  }

  void write_in_full(const Outcome& test) {
    std::string attempts = test.attempts.empty() || test.repeats
                               ? ""
                               : fmt::format(", attempt {}", test.attempts.size() + 1);
    if (test.schedules) attempts += fmt::format(", schedule {}", test.schedules->count);
    sink_(fmt::format(
        "\n{} {} {}\n", palette_.badge(test.status),
        palette_.paint(Ink::bold, visible_line(test.name)),
        palette_.paint(Ink::dim, fmt::format("({}, {}{})", visible_line(test.module),
                                             duration_text(test.duration_ms), attempts))));
    if (test.repeats) return write_repeats(test, *test.repeats);
    for (std::size_t i = 0; i < test.attempts.size(); ++i) {
      const Outcome& attempt = test.attempts[i];
      if (attempt.status != Status::failed) continue;
      // One failure is shown in full: the last attempt's, or else the first one's.
      const bool in_full = test.status == Status::flaky && i == 0;
      sink_(fmt::format("  attempt {} failed: {}\n", i + 1, headline(attempt)));
      if (in_full) write_failures(attempt);
    }
    if (test.status == Status::failed) write_failures(test);
  }

 private:
  std::string title(const Outcome& outcome) const {
    return fmt::format("{} {}", palette_.badge(outcome.status), visible_line(outcome.name));
  }

  /// The little that is worth saying of tests, rows and subtests that did not fail.
  void write_remarks(const Outcome& outcome) {
    if (outcome.skip_reason == interleave::starts_no_thread) {
      ++threadless_;
    } else if (outcome.status == Status::skipped && ++skips_ <= most_listed) {
      const std::string reason = visible_line(trim(outcome.skip_reason));
      sink_(fmt::format("{}{}{}\n", title(outcome), reason.empty() ? "" : ": ", reason));
    }
    if (outcome.status == Status::passed && !outcome.strays.empty()) {
      sink_(fmt::format("{}: {}\n", title(outcome), strays_text(outcome)));
    }
    if (outcome.status == Status::passed && outcome.property)
      write_property(outcome, *outcome.property);
    if (outcome.status == Status::passed && outcome.schedules)
      sink_(fmt::format("{}: {}\n", title(outcome), describe_schedules(*outcome.schedules)));
    for (const Outcome& child : outcome.children) write_remarks(child);
  }

  void write_property(const Outcome& outcome, const PropertyRecord& property) {
    const std::string details = describe_property(property);
    if (details.empty()) return;
    const auto cases = static_cast<std::uint64_t>(property.cases);
    sink_(fmt::format("{}{}\n{}", title(outcome), cases > 0 ? ": " + counted(cases, "case") : "",
                      indent(visible(details), "      ")));
  }

  /// The first failure in full, and then one of each other kind.
  void write_repeats(const Outcome& test, const RepeatRecord& repeats) {
    constexpr std::size_t most_shown = 10;
    sink_(fmt::format("  {}\n", failure_rate(repeats)));
    const auto retried = std::ranges::find(test.attempts, Status::failed, &Outcome::status);
    for (std::size_t i = 0; i < std::min(repeats.distinct.size(), most_shown); ++i) {
      const DistinctFailure& distinct = repeats.distinct[i];
      if (repeats.distinct.size() > 1) {
        sink_(fmt::format("  {} like this{}{}:\n",
                          counted(static_cast<std::uint64_t>(distinct.count), "run"),
                          distinct.part.empty() ? "" : ", in ", visible_line(distinct.part)));
      }
      if (i == 0 && test.status == Status::failed) {
        write_failures(test);
      } else if (i == 0 && retried != test.attempts.end()) {
        write_failures(*retried);
      } else {
        sink_(failure_details({.seed = distinct.seed, .failures = {distinct.failure}}, palette_));
      }
    }
    if (repeats.distinct.empty()) write_failures(test);
    if (repeats.distinct.size() > most_shown) sink_("  --json has the other failures\n");
  }

  void write_failures(const Outcome& outcome, std::string_view parents_rerun = {}) {
    sink_(failure_details(outcome, palette_));
    for (const Outcome& child : outcome.children) {
      if (!is_bad(child.status)) continue;
      sink_(title(child) + "\n");
      write_failures(child, outcome.rerun);
    }
    if (!trim(outcome.output).empty()) {
      sink_(palette_.paint(Ink::dim, "  output:") + "\n");
      sink_(indent(visible_output(outcome.output), "    "));
    }
    if (!outcome.rerun.empty() && outcome.rerun != parents_rerun) {
      sink_(fmt::format("  {} {}\n", palette_.paint(Ink::dim, "rerun:"),
                        palette_.paint(Ink::cyan, visible(outcome.rerun))));
    }
  }

  void list_tests_that_are(Status status) {
    std::size_t listed = 0;
    for (const Outcome& test : report_.tests) {
      if (test.status != status) continue;
      if (listed++ == most_listed) {
        sink_(
            fmt::format("      and {} more {}\n", totals_[status] - most_listed, name_of(status)));
        return;
      }
      sink_(fmt::format("{}: {}\n", title(test),
                        test.repeats && test.repeats->failed > 0 ? failure_rate(*test.repeats)
                                                                 : shortened(headline(test), 160)));
    }
  }

  void write_summary(bool follows_failures) {
    sink_("\n");
    list_tests_that_are(Status::stale);
    // A single failure stands just above, and needs no reminder.
    if (totals_[Status::failed] > 1 || !follows_failures) list_tests_that_are(Status::failed);
    std::string line = counted(report_.tests.size(), "test");
    if (report_.shard)
      line += fmt::format(" of shard {}/{}", report_.shard->index, report_.shard->count);
    if (report_.duration_ms > 0) line += " in " + duration_text(report_.duration_ms);
    if (report_.interrupted) line += ", " + palette_.paint(Ink::red, "interrupted");
    sink_(fmt::format("{}\n{}\n", line, totals_text(totals_, palette_)));
  }

  const RunReport& report_;
  Totals totals_;
  const Palette& palette_;
  TextSink sink_;
  std::size_t skips_ = 0;
  std::size_t threadless_ = 0;  ///< Most of a project, under `assay interleave`.
};

}  // namespace

void write_text_report(const RunReport& report, const Palette& palette, TextSink sink) {
  TextReport(report, palette, sink).write(true);
}

std::string failure_in_full(const Outcome& test, const Palette& palette) {
  std::string text;
  const auto append = [&](std::string_view piece) { text += piece; };
  TextReport(RunReport(), palette, append).write_in_full(test);
  return text;
}

void write_text_summary(const RunReport& report, const Palette& palette, TextSink sink) {
  TextReport(report, palette, sink).write(false);
}

std::string failure_rate(const RepeatRecord& repeats) {
  const double share =
      static_cast<double>(repeats.failed) / std::max(static_cast<double>(repeats.runs), 1.0);
  return fmt::format("failed in {} of {} runs ({:.3g}%), with {}", repeats.failed, repeats.runs,
                     100 * share, counted(repeats.distinct.size(), "distinct failure"));
}

std::string totals_text(const Totals& totals, const Palette& palette) {
  struct Part {
    Status status;
    Ink ink;
    bool always;
  };
  constexpr std::array<Part, 6> parts = {{{Status::passed, Ink::green, true},
                                          {Status::failed, Ink::red, true},
                                          {Status::skipped, Ink::yellow, true},
                                          {Status::flaky, Ink::yellow, false},
                                          {Status::stale, Ink::red, false},
                                          {Status::disabled, Ink::dim, false}}};
  std::vector<std::string> shown;
  for (const Part& part : parts) {
    const std::string words = fmt::format("{} {}", totals[part.status], name_of(part.status));
    if (totals[part.status] > 0) {
      shown.push_back(palette.paint(part.ink, words));
    } else if (part.always) {
      shown.push_back(words);
    }
  }
  return join(shown, ", ");
}

}  // namespace assay::detail
