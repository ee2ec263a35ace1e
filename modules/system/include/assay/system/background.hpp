// A thread that Assay starts inside a test must not change how the test's signals behave.
#pragma once

#include <functional>
#include <thread>

#include "assay/base/function_ref.hpp"

namespace assay::detail::os {

/// Starts a thread that, like those it starts, is sent no signal other than for its own crash.
std::thread start_background_thread(std::function<void()> body);

/// Runs `action`, and undoes any change that it made to the handling of SIGPIPE.
void keeping_sigpipe(FunctionRef<void()> action);

}  // namespace assay::detail::os
