#include "labels.hpp"

#include <algorithm>
#include <atomic>

#include "assay/base/error.hpp"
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

}  // namespace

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

void LabelCounter::add(std::string_view name) {
  if (table_ == nullptr) return;
  const OwnWork own;
  const std::lock_guard lock(mutex_);
  name = cut_label(name, sizeof LabelTable::Entry::text);
  if (table_->size >= LabelTable::capacity && !entry_of_.contains(name)) name = "(other labels)";

  auto found = entry_of_.find(name);
  if (found == entry_of_.end()) {
    LabelTable::Entry& entry = table_->entries[table_->size];
    entry.cases = 0;
    entry.size = name.copy(entry.text.data(), entry.text.size());
    found = entry_of_.emplace(name, table_->size++).first;
  }
  if (std::find(pending_.begin(), pending_.end(), found->second) == pending_.end()) {
    pending_.push_back(found->second);
  }
}

}  // namespace detail

void label(std::string_view name) {
  detail::LabelCounter* const counter = detail::innermost_counter;
  if (counter == nullptr) {
    throw Error("assay::label counts the cases of a property, so call it in the body of one");
  }
  counter->add(name);
}

}  // namespace assay
