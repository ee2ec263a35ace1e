#include "assay/trial/context.hpp"

#include "assay/base/own_work.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/seed.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/native_path.hpp"
#include "assay/trial/isolation.hpp"
#include "running.hpp"

namespace assay {
namespace {

std::atomic<TestRunner*> installed_runner = nullptr;

struct OwnFolder {
  std::optional<Scratch> scratch;
};

}  // namespace

bool TestRunner::choose_row(std::size_t /*index*/, const std::string& /*name*/) { return true; }

void TestRunner::report_limit(std::chrono::milliseconds limit) {
  detail::set_time_limit(detail::scaled(std::max(limit, {})));
}

std::optional<bool> TestRunner::check_snapshot(const std::string& /*name*/,
                                               std::string_view /*actual*/) {
  return std::nullopt;
}

std::filesystem::path TestRunner::temp_dir() {
  static OwnFolder outside_tests;
  const std::scoped_lock lock(detail::running().mutex);
  detail::Scope* scope = detail::Scope::current();
  auto& scratch = (scope != nullptr ? scope->state<OwnFolder>() : outside_tests).scratch;
  return (scratch ? *scratch : scratch.emplace()).path();
}

TestRunner& TestRunner::current() {
  static TestRunner own;
  TestRunner* runner = installed_runner;
  return runner != nullptr ? *runner : own;
}

ScopedTestRunner::ScopedTestRunner(TestRunner& runner)
    : previous_(installed_runner.exchange(&runner)) {}

ScopedTestRunner::~ScopedTestRunner() { installed_runner = previous_; }

void set_timeout(detail::TimeLimit limit) { TestRunner::current().report_limit(limit.value); }

std::filesystem::path temp_dir() { return TestRunner::current().temp_dir(); }

std::filesystem::path package_dir() {
  return detail::os::to_path(detail::require_suite("package_dir()").package_dir);
}

std::uint64_t seed() {
  const detail::OwnWork exempt;
  const std::uint64_t chosen = detail::run_seed();
  detail::running().used_seed = true;
  const detail::Scope* scope = detail::Scope::current();
  if (scope == nullptr || !scope->is_in_case())
    detail::emit(detail::Event::seed, std::to_string(chosen));
  return chosen;
}

std::uint64_t detail::run_seed() {
  if (const Link* link = Link::current()) return link->request().seed;
  static const std::uint64_t own = [] {
    if (const auto given = given_seed(os::get_variable("ASSAY_SEED"))) return *given;
    // A threadsafe death test starts the executable again, which must come to the same case.
    const std::uint64_t picked = pick_seed();
    os::set_variable("ASSAY_SEED", std::to_string(picked));
    return picked;
  }();
  return own;
}

}  // namespace assay
