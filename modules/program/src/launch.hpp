// From what a test asked for to what the system is asked to start.
#pragma once

#include <string>

#include "assay/program/process.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {

enum class Lookup { package, path };

/// The arguments, environment and folder. Throws Error for a name that is unknown, and for text
/// that could not reach the program unchanged.
os::Spawn plan_launch(const Command& command, Lookup lookup);

/// The command as a shell would take it, cut to a length that suits a message.
std::string title_of(const Command& command);

}  // namespace assay::detail
