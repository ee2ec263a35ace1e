#include "droppable_run.hpp"

#include <csignal>
#include <thread>

#include "assay/base/time.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail {

DroppableRun::DroppableRun(std::vector<std::string> command)
    : process_(os::spawn({.arguments = std::move(command), .own_group = true})) {}

DroppableRun::~DroppableRun() {
  using namespace std::chrono_literals;
  const auto deadline = Clock::now() + 10s;
  // Again and again, since it may just be going from its build to its tests.
  for (auto next = Clock::now(); !process_.poll(); std::this_thread::sleep_for(1ms)) {
    if (Clock::now() < next) continue;
    next += 200ms;
    if (!os::signal_group(process_.id(), next < deadline ? SIGTERM : os::kill_signal)) return;
  }
}

}  // namespace assay::detail
