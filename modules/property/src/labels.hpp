// Counts how many cases had each label. The counts lie where they outlive the search process.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "assay/base/compiler.hpp"
#include "assay/outcome/outcome.hpp"

namespace assay::detail {

struct LabelTable {
  /// Labels past this many share the last entry, so that a million cases need no more memory.
  static constexpr std::size_t capacity = 1000;

  struct Entry {
    std::int64_t cases;
    std::size_t size;
    std::array<char, 240> text;
    double least_percent;  ///< From `assay::cover`, as is the place.
    int line;
    std::array<char, 512> file;
  };

  std::size_t size;
  std::array<Entry, capacity + 1> entries;

  std::map<std::string, std::int64_t> counts() const;
  /// A failure for each label that clearly has less than its share of `cases`.
  std::vector<Failure> uncovered(std::int64_t cases) const;
  /// Whether none has that, but one has less.
  bool is_cover_in_doubt(std::int64_t cases) const;
};

/// Takes the calls of `assay::label` while it lives.
class LabelCounter {
 public:
  /// With no table, labels are ignored.
  explicit LabelCounter(LabelTable* table);
  ~LabelCounter();
  LabelCounter(const LabelCounter&) = delete;
  LabelCounter& operator=(const LabelCounter&) = delete;

  /// Safe to call from any thread.
  void add(std::string_view name, bool holds = true, double least_percent = 0,
           Position position = {});

  /// Ends a case. Its labels are dropped unless it `counts`.
  void end_case(bool counts) {
    for (const std::size_t entry : pending_) table_->entries[entry].cases += counts ? 1 : 0;
    pending_.clear();
  }

 private:
  LabelTable* table_;
  LabelCounter* outer_;
  std::mutex mutex_;
  std::map<std::string, std::size_t, std::less<>> entry_of_;
  std::vector<std::size_t> pending_;
};

}  // namespace assay::detail
