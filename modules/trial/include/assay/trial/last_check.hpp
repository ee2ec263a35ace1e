// An object that judges its test from its destructor would say nothing if it were never destroyed.
#pragma once

#include <functional>
#include <memory>

namespace assay::detail {

/// Runs `check` if this is still alive at the end of the test, or the isolated body, that made it;
/// or at exit, when it was made outside a test. Never in a fork. The owner may live on, so `check`
/// must leave it usable.
class LastCheck {
 public:
  explicit LastCheck(std::function<void()> check);
  LastCheck(const LastCheck&) = delete;
  LastCheck& operator=(const LastCheck&) = delete;

 private:
  std::shared_ptr<std::function<void()>> check_;
};

}  // namespace assay::detail
