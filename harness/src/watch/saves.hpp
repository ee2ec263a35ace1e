// Tells a person's saves from what a run itself writes among the sources, which must not start run
// after run. It knows no process and no clock.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "source_tree.hpp"

namespace assay::detail {

class Saves {
 public:
  using IsInput = std::function<bool(const std::string&)>;
  using ContentOf = std::function<std::uint64_t(const std::string&)>;
  Saves(IsInput is_input, ContentOf content_of)
      : is_input_(std::move(is_input)), content_of_(std::move(content_of)) {}

  void take(const TreeChange& change, bool is_running);
  /// To be called when nothing has changed for a moment, so that no file is half written.
  void settle();
  /// The saves since the last run started. With any, that run is outdated.
  const std::set<std::string>& pending() const { return pending_; }

  void start_run();
  /// For a run that was not dropped. A file that is no known input and changed during it counts as
  /// a save, unless it is new or changed during the run before too: then it is an output. Gives
  /// the files that the second rule has just made outputs, so that the user can be told.
  std::set<std::string> finish_run();
  /// Whether the last run wrote it.
  bool is_output(const std::string& path) const { return written_.contains(path); }

 private:
  IsInput is_input_;
  ContentOf content_of_;
  std::set<std::string> pending_;
  /// Of the files that are no known inputs: whether each was new.
  std::map<std::string, bool> written_;
  std::map<std::string, bool> written_before_;
  std::set<std::string> outputs_;
  /// A build may write a source each time, with the same bytes.
  std::map<std::string, std::uint64_t> contents_;
  std::set<std::string> rewritten_;  ///< Their last write left their bytes as they were.
  std::set<std::string> in_doubt_;   ///< Of those, the ones written again and not yet compared.
};

}  // namespace assay::detail
