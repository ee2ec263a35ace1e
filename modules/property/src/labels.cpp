#include "labels.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <span>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/property/check.hpp"

namespace assay {
namespace detail {
namespace {

constinit std::atomic<LabelCounter*> innermost_counter = nullptr;

/// Cuts between characters.
std::string_view cut_label(std::string_view name, std::size_t most) {
  if (name.size() <= most) return name;
  while (most > 0 && (name[most] & 0xC0) == 0x80) --most;
  return name.substr(0, most);
}

enum class Cover { met, in_doubt, missed };

/// Missed, if a generator that gave the least share would give as few once in a million runs, by
/// Chernoff's bound.
Cover cover_of(const LabelTable::Entry& entry, std::int64_t cases) {
  const auto all = static_cast<double>(cases);
  if (100 * static_cast<double>(entry.cases) >= entry.least_percent * all) return Cover::met;
  const double seen = static_cast<double>(entry.cases) / all;
  const double wanted = entry.least_percent / 100;
  if (wanted >= 1) return Cover::missed;
  const double divergence = (seen > 0 ? seen * std::log(seen / wanted) : 0) +
                            (1 - seen) * std::log((1 - seen) / (1 - wanted));
  return all * divergence > std::log(1e6) ? Cover::missed : Cover::in_doubt;
}

LabelCounter& counter_for(std::string_view function) {
  if (LabelCounter* const counter = innermost_counter) return *counter;
  throw error("assay::{} counts the cases of a property, so call it in the body of one", function);
}

}  // namespace

std::vector<Failure> LabelTable::uncovered(std::int64_t cases) const {
  std::vector<Failure> failures;
  for (const Entry& entry : std::span(entries).first(size)) {
    if (cover_of(entry, cases) != Cover::missed) continue;
    failures.push_back(
        {FailureKind::assertion,
         fmt::format("\"{}\" held in {} of {} cases, which is clearly under {:g}%\nMake the "
                     "generator reach it more often.",
                     std::string_view(entry.text.data(), entry.size), entry.cases, cases,
                     entry.least_percent),
         entry.file.data(), entry.line});
  }
  return failures;
}

bool LabelTable::is_cover_in_doubt(std::int64_t cases) const {
  Cover worst = Cover::met;
  for (const Entry& entry : std::span(entries).first(size))
    worst = std::max(worst, cover_of(entry, cases));
  return worst == Cover::in_doubt;
}

std::map<std::string, std::int64_t> LabelTable::counts() const {
  std::map<std::string, std::int64_t> found;
  for (std::size_t index = 0; index < size; ++index) {
    const Entry& entry = entries[index];
    if (entry.cases > 0) found[std::string(entry.text.data(), entry.size)] += entry.cases;
  }
  return found;
}

LabelCounter::LabelCounter(LabelTable* table)
    : table_(table), outer_(innermost_counter.exchange(this)) {}

LabelCounter::~LabelCounter() { innermost_counter = outer_; }

void LabelCounter::add(std::string_view name, bool holds, double least_percent, Position position) {
  if (table_ == nullptr) return;
  const OwnWork own;
  const std::lock_guard lock(mutex_);
  name = cut_label(name, sizeof LabelTable::Entry::text);
  if (table_->size >= LabelTable::capacity && !entry_of_.contains(name)) name = "(other labels)";

  auto found = entry_of_.find(name);
  if (found == entry_of_.end()) {
    LabelTable::Entry& entry = table_->entries[table_->size];
    entry.cases = 0;
    entry.least_percent = 0;
    entry.size = name.copy(entry.text.data(), entry.text.size());
    found = entry_of_.emplace(name, table_->size++).first;
  }
  if (LabelTable::Entry& entry = table_->entries[found->second];
      least_percent > entry.least_percent) {
    entry.least_percent = least_percent;
    entry.line = position.line;
    entry.file[std::string_view(position.file).copy(entry.file.data(), entry.file.size() - 1)] =
        '\0';
  }
  if (holds && std::find(pending_.begin(), pending_.end(), found->second) == pending_.end()) {
    pending_.push_back(found->second);
  }
}

}  // namespace detail

void label(std::string_view name) { detail::counter_for("label").add(name); }

void cover(double percent, bool condition, std::string_view name, Position position) {
  if (!(percent >= 0 && percent <= 100)) {
    throw detail::error("assay::cover takes a percentage from 0 to 100, not {}", percent);
  }
  detail::counter_for("cover").add(name, condition, percent, position);
}

}  // namespace assay
