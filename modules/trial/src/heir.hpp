// Running a body in a fork, so that no way of dying is missed, and yet keeping what it changed: a
// fork whose body went well goes on as the program, and its parent gives way.
#pragma once

#include <optional>

#include "assay/supervisor/limits.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/watch.hpp"
#include "assay/system/channel.hpp"
#include "assay/system/replaced_stream.hpp"
#include "assay/system/signals.hpp"
#include "assay/system/succession.hpp"

namespace assay::detail {

/// Made before the fork.
class Heir {
 public:
  Heir();

  /// In the fork: sets aside the program's streams, link and limits, and writes to `output`.
  void set_aside(const os::Descriptor& output);
  /// In the fork: takes them back, and returns its own outcome as the parent saw it. Nothing
  /// if the body has closed the way to the parent, which then goes on itself.
  std::optional<Outcome> go_on();

  /// In the parent: as `watch`, but `child` counts as ended once it wants to go on.
  Ending watch(ChildTest& child, const Watch& watched);
  /// In the parent: returns only if `child` does not go on.
  void give_way(const ChildTest& child, const Outcome& outcome, OutputPipe& output);

 private:
  class Candidate;

  os::Succession succession_;
  int parent_;
  os::Channel parents_end_;
  os::Channel forks_end_;
  bool goes_on_ = false;

  std::optional<os::ReplacedStream> output_;
  std::optional<os::ReplacedStream> errors_;
  Link* link_ = nullptr;
  os::FatalHandler fatal_handler_ = nullptr;
  EventSink* capturing_ = nullptr;
  std::optional<LimitStack> limits_;
};

}  // namespace assay::detail
