#include "assay/trial/scope.hpp"

#include <algorithm>

#include "assay/base/own_work.hpp"
#include "running.hpp"

namespace assay::detail {
namespace {

std::atomic<Scope*> innermost_scope = nullptr;

}  // namespace

struct Scope::Extras {
  std::vector<std::function<void()>> actions;
  std::vector<std::pair<const void*, std::shared_ptr<void>>> states;
};

Scope::Scope(Kind kind, std::string name, std::size_t row)
    : kind_(kind), name_(std::move(name)), row_(row), outer_(current()) {
  innermost_scope.store(this, std::memory_order_release);
}

Scope::~Scope() {
  if (extras_ != nullptr) {
    const OwnWork exempt;
    end();
    // A state's destructor may report, and so ask for another state.
    while (!extras_->states.empty()) {
      const std::shared_ptr<void> last = std::move(extras_->states.back().second);
      extras_->states.pop_back();
    }
    delete extras_;
  }
  innermost_scope.store(outer_, std::memory_order_release);
}

Scope* Scope::current() { return innermost_scope.load(std::memory_order_acquire); }

Scope::Extras& Scope::extras() {
  if (extras_ == nullptr) extras_ = new Extras();
  return *extras_;
}

void Scope::at_end(std::function<void()> action) {
  const OwnWork exempt;
  const std::scoped_lock lock(running().mutex);
  extras().actions.push_back(std::move(action));
}

void Scope::end() {
  if (extras_ == nullptr) return;
  const OwnWork exempt;
  while (!extras_->actions.empty()) {
    const std::function<void()> action = std::move(extras_->actions.back());
    extras_->actions.pop_back();
    guard(action);
  }
}

void* Scope::state(const void* type, std::shared_ptr<void> (*make)()) {
  const OwnWork exempt;
  const std::scoped_lock lock(running().mutex);
  for (const auto& [its_type, value] : extras().states) {
    if (its_type == type) return value.get();
  }
  std::shared_ptr<void> made = make();
  return extras_->states.emplace_back(type, std::move(made)).second.get();
}

}  // namespace assay::detail
