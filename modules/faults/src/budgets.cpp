#include "assay/faults.hpp"

#include <cstdlib>
#include <new>
#include <optional>
#include <string>

#include "arming.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"
#include "framework_code.hpp"

namespace assay {
namespace detail {
namespace {

using Expiry = std::shared_ptr<const std::atomic<bool>>;

/// Kept by each scope that arms a budget. A flag, since the budget may be another thread's.
struct BudgetLease {
  std::shared_ptr<std::atomic<bool>> expired = std::make_shared<std::atomic<bool>>(false);
  ~BudgetLease() { *expired = true; }
};

/// Owns the flags that this thread's meters point at.
struct ThreadExpiries {
  Expiry allocations;
  Expiry files;
  ~ThreadExpiries() { allocation_meter = file_meter = {}; }
};

Expiry& expiry_of(Resource resource) {
  thread_local ThreadExpiries expiries;
  return resource == Resource::allocations ? expiries.allocations : expiries.files;
}

void install_meter(Resource resource, Meter meter, Expiry expiry) {
  meter.expired = expiry.get();
  Expiry& owner = expiry_of(resource);
  meter_of(resource) = meter;
  owner = std::move(expiry);
}

class FaultCategory : public std::error_category {
 public:
  const char* name() const noexcept override { return "assay.faults"; }
  std::string message(int code) const override {
    return static_cast<FaultError>(code) == FaultError::unavailable
               ? "fault injection is unavailable: the fault hooks are missing, or bypassed"
               : "a file budget needs a positive errno, such as ENOSPC or EIO";
  }
};

std::error_code refuse_to_arm(FaultError why, std::string_view advice, Position position) {
  const OwnWork exempt;
  const std::error_code error = why;
  fail({.message = fmt::format("{}\n{}", error.message(), advice),
        .file = position.file,
        .line = position.line});
  return error;
}

/// Tries it, since hooks that are linked may be bypassed: by Valgrind, or by another `new`.
bool hooks_see(void (*allocation)()) {
  static const std::atomic<bool> over = true;
  const Meter before = std::exchange(allocation_meter, {.armed = true, .expired = &over});
  allocation();
  // A hook clears a meter that has expired.
  return !std::exchange(allocation_meter, before).armed;
}

// The calls go through volatile pointers, so that no compiler drops them.

void use_malloc() {
  void* (*volatile allocate)(std::size_t) = &std::malloc;
  std::free(allocate(1));
}

void use_new() {
  // More than a pool of small blocks serves by itself.
  constexpr std::size_t size = 4096;
  void* (*volatile allocate)(std::size_t, const std::nothrow_t&) = &::operator new;
  ::operator delete(allocate(size, std::nothrow));
}

bool hooks_see_new() {
  static const bool seen = hooks_see(use_new);
  return seen;
}

std::error_code arm_budget(Resource resource, std::size_t count, int error, Position position) {
  if (const std::error_code problem = check_can_arm(resource, error, position)) return problem;
  const OwnWork exempt;
  Scope* scope = Scope::current();
  install_meter(resource, {.armed = true, .left = count, .error = error},
                scope != nullptr ? scope->state<BudgetLease>().expired : nullptr);
  return {};
}

/// A budget that is left armed also fails what the test does next, such as making the message of a
/// check, so a failure gets a note on it.
void note_armed_budget(std::optional<Position> armed_at) {
  const Scope* scope = Scope::current();
  if (scope == nullptr || scope->kind() != Scope::Kind::test) return;
  const OwnWork exempt;
  set_note(stable_hash("allocation budget"),
           !armed_at ? ""
                     : fmt::format("The allocation budget of {}:{} was still armed. To arm the "
                                   "action alone, use assay::with_failing_allocations.",
                                   armed_at->file, armed_at->line));
}

std::error_code disarm_budget(Resource resource, Position position) {
  meter_of(resource).armed = false;
  return check_can_arm(resource, ENOMEM, position);
}

}  // namespace

std::error_code check_can_arm(Resource resource, int error, Position position) {
#ifdef ASSAY_LACKS_FAULT_HOOKS
  const char* const lack = "fault hooks need Linux with the GNU C library";
  skip_for_lack(lack);
  return refuse_to_arm(FaultError::unavailable, lack, position);
#endif
  if (!fault_hooks_available()) {
    return refuse_to_arm(FaultError::unavailable,
                         "Add FAULT_HOOKS to the call that declares this test, or call "
                         "assay_enable_fault_hooks(<target>) for a program.\n"
                         "Under Valgrind, also pass --soname-synonyms=somalloc=nouserintercepts.",
                         position);
  }
  if (resource == Resource::allocations && !hooks_see_new()) {
    return refuse_to_arm(
        FaultError::unavailable,
        "This executable has an operator new that does not call malloc, so no budget "
        "could make it fail. Build this target without that operator new.",
        position);
  }
  if (error <= 0) {
    const OwnWork exempt;
    return refuse_to_arm(FaultError::not_an_errno, fmt::format("It was given {}.", error),
                         position);
  }
  if (resource == Resource::allocations) without_faults(locate_framework_code);
  return {};
}

ScopedBudget::ScopedBudget(Resource resource, std::size_t count, int error, Position position)
    : resource_(resource),
      replaced_(meter_of(resource)),
      replaced_expiry_(without_faults([&] { return expiry_of(resource); })),
      error_(arm_budget(resource, count, error, position)) {}

ScopedBudget::~ScopedBudget() {
  replaced_.refused = meter_of(resource_).refused;
  install_meter(resource_, replaced_, std::move(replaced_expiry_));
}

}  // namespace detail

std::error_code make_error_code(FaultError error) noexcept {
  static const detail::FaultCategory category;
  return {static_cast<int>(error), category};
}

bool fault_hooks_available() {
  static const bool available = detail::hooks_see(detail::use_malloc);
  return available;
}

std::error_code fail_allocations_after(std::size_t count, Position position) {
  if (fault_hooks_available()) detail::note_armed_budget(position);
  return detail::arm_budget(detail::Resource::allocations, count, ENOMEM, position);
}

std::error_code restore_allocations(Position position) {
  detail::note_armed_budget(std::nullopt);
  return detail::disarm_budget(detail::Resource::allocations, position);
}

std::error_code fail_files_after(std::size_t count, int error, Position position) {
  return detail::arm_budget(detail::Resource::files, count, error, position);
}

std::error_code restore_files(Position position) {
  return detail::disarm_budget(detail::Resource::files, position);
}

}  // namespace assay
