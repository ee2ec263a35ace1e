#include "assay/property/runner.hpp"

#include <atomic>

namespace assay {
namespace {

constinit std::atomic<PropertyRunner*> installed_runner = nullptr;

}  // namespace

PropertyRunner* PropertyRunner::installed() { return installed_runner; }

ScopedPropertyRunner::ScopedPropertyRunner(PropertyRunner& runner)
    : previous_(installed_runner.exchange(&runner)) {}

ScopedPropertyRunner::~ScopedPropertyRunner() { installed_runner = previous_; }

}  // namespace assay
