#include "assay/trial/last_check.hpp"

#include "assay/base/own_work.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"
#include "running.hpp"

namespace assay::detail {
namespace {

struct ChecksAtExit {
  std::vector<std::function<void()>> checks;
  ~ChecksAtExit() {
    for (const auto& check : checks) guard(check);
  }
};

}  // namespace

LastCheck::LastCheck(std::function<void()> check) {
  const OwnWork exempt;
  check_ = std::make_shared<std::function<void()>>(std::move(check));
  const auto if_alive = [weak = std::weak_ptr(check_), maker = os::process_id()] {
    if (const auto alive = weak.lock(); alive && maker == os::process_id()) (*alive)();
  };
  if (Scope* scope = Scope::current()) {
    // What a subtest or a case makes may belong to the test around it.
    while (scope->kind() != Scope::Kind::apart && scope->parent() != nullptr) {
      scope = scope->parent();
    }
    scope->at_end(if_alive);
  } else {
    static ChecksAtExit at_exit;
    const std::scoped_lock lock(running().mutex);
    at_exit.checks.emplace_back(if_alive);
  }
}

}  // namespace assay::detail
