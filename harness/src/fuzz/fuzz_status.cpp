#include "fuzz_status.hpp"

#include <algorithm>

#include "../report/readable.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/terminal.hpp"

namespace assay::detail {
namespace {

constexpr double seconds_between_tables = 0.2;
constexpr double seconds_between_lines = 10;

std::string figures_of(const PropertyStatus& status) {
  return fmt::format("{:>11} cases {:>6} edges {:>5} inputs {:>2} failed", status.account.cases,
                     status.account.edges, status.account.inputs, status.failures);
}

}  // namespace

FuzzStatus::FuzzStatus(Console console)
    : console_(console),
      is_live_(os::is_terminal(console.descriptor())),
      next_seconds_(is_live_ ? 0 : seconds_between_lines) {}

void FuzzStatus::say(const std::string& line) {
  console_.write(table_.erase() + line + (line.empty() ? "" : "\n"));
}

void FuzzStatus::notice(const std::string& text) {
  say(fmt::format("{} {}", console_.palette().paint(Ink::cyan, "note:"), visible(trim(text))));
}

void FuzzStatus::say_failed(const std::string& name, const Failure& failure) {
  say(fmt::format("{} {}: {}", console_.palette().badge(Status::failed), visible_line(name),
                  shortened(visible_line(first_line(failure.message)), 100)));
}

void FuzzStatus::show(std::vector<PropertyStatus> properties, double seconds,
                      double total_seconds) {
  next_seconds_ = seconds + (is_live_ ? seconds_between_tables : seconds_between_lines);
  PropertyStatus all;
  for (const PropertyStatus& status : properties) {
    all.account.cases += status.account.cases;
    all.account.edges += status.account.edges;
    all.account.inputs += status.account.inputs;
    all.failures += status.failures;
  }
  const std::string summary =
      fmt::format("{}  {:.0f} of {:g} s", figures_of(all), seconds, total_seconds);
  if (!is_live_) return say(summary);

  const os::TerminalSize size = os::terminal_size(console_.descriptor());
  const std::size_t room = std::max<std::size_t>(size.rows / 2, 1);
  // Where not all fit, those that are running are shown.
  if (properties.size() > room) {
    std::ranges::stable_sort(properties, std::ranges::greater(), &PropertyStatus::jobs);
    properties.resize(room);
  }
  std::vector<std::string> rows;
  for (const PropertyStatus& status : properties) {
    const std::string row = fmt::format("{}  {}{}", figures_of(status), visible_line(status.name),
                                        status.account.is_shrinking ? ", shrinking" : "");
    const Ink ink = status.failures > 0 ? Ink::red : status.jobs > 0 ? Ink::green : Ink::dim;
    rows.push_back(console_.palette().paint(ink, shortened(row, size.columns - 1)));
  }
  rows.push_back(shortened(summary, size.columns - 1));
  const std::string erasure = table_.erase();
  console_.write(erasure + table_.draw(rows));
}

}  // namespace assay::detail
