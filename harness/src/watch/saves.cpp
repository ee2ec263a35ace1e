#include "saves.hpp"

#include <utility>

namespace assay::detail {

void Saves::take(const TreeChange& change, bool is_running) {
  if (!is_running) {
    pending_.insert(change.path);
    written_.erase(change.path);
    outputs_.erase(change.path);
  } else if (!is_input_(change.path)) {
    written_.try_emplace(change.path, change.is_new);
  } else {
    (rewritten_.contains(change.path) ? in_doubt_ : pending_).insert(change.path);
  }
}

void Saves::settle() {
  for (const std::string& path : std::exchange(in_doubt_, {})) {
    if (content_of_(path) != contents_[path]) pending_.insert(path);
  }
}

void Saves::start_run() {
  settle();
  for (const std::string& path : std::exchange(pending_, {})) {
    if (!is_input_(path)) continue;
    const std::uint64_t now = content_of_(path);
    if (std::exchange(contents_[path], now) == now) {
      rewritten_.insert(path);
    } else {
      rewritten_.erase(path);
    }
  }
  written_before_ = std::exchange(written_, {});
}

std::set<std::string> Saves::finish_run() {
  settle();
  std::set<std::string> newly_taken;
  for (const auto& [path, is_new] : written_) {
    if (is_new) {
      outputs_.insert(path);
    } else if (written_before_.contains(path)) {
      if (outputs_.insert(path).second) newly_taken.insert(path);
    } else if (!outputs_.contains(path)) {
      pending_.insert(path);
    }
  }
  return newly_taken;
}

}  // namespace assay::detail
