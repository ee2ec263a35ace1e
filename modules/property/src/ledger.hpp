// What a process that runs cases leaves for the one that reports. It holds no pointer and lies on a
// slate, so it is whole whatever a case does to its process. What a search leaves comes first.
#pragma once

#include <cstdint>

#include "assay/property/runner.hpp"
#include "assay/system/throw_site.hpp"
#include "labels.hpp"
#include "tape.hpp"
#include "trace.hpp"

namespace assay::detail {

using CaseSource = PropertyRunner::Source;

/// How far a search has come.
struct Progress {
  bool finished = false;  ///< Every case has passed, or too many were discarded.
  CaseSource source = {};
  std::size_t index = 0;    ///< Of the example or regression.
  std::int64_t passed = 0;  ///< Cases of every source.
  std::int64_t cases = 0;
  std::int64_t discarded = 0;

  bool operator==(const Progress&) const = default;
};

struct Ledger {
  Progress progress;
  LabelTable labels;
  os::ThrowSite thrown;
  Tape tape;
  ReplayLog log;  ///< Only a replay's.
};

}  // namespace assay::detail
