// A machine that is what the test says it is. Safe to call from several threads.
#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "assay/base/error.hpp"
#include "assay/seams/system_info.hpp"
#include "assay/trial/last_check.hpp"
#include "assay/trial/position.hpp"

namespace assay {

/// A SystemInfo with scripted answers, each given as often as it is asked for. An answer that is
/// never asked for fails the test. So does a question with no answer, which also throws Error.
class ScriptedSys : public SystemInfo {
 public:
  struct Answers {
    std::optional<std::string> host_name = {};
    std::optional<int> cpu_count = {};
    std::optional<std::string> user = {};
  };

  /// Throws Error for an answer that no real system gives: an empty name, or no processors.
  explicit ScriptedSys(Answers answers, Position position = Position::here());
  ~ScriptedSys() override;

  std::string host_name() override;
  int cpu_count() override;
  std::string user() override;

 private:
  void check_all_asked() const;

  Answers answers_;
  Position position_;
  std::atomic<bool> asked_host_name_ = false;
  std::atomic<bool> asked_cpu_count_ = false;
  std::atomic<bool> asked_user_ = false;
  detail::LastCheck if_leaked_{[this] { check_all_asked(); }};
};

}  // namespace assay
