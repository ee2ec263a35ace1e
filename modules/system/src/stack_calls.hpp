// What each system provides for a stack trace. None of it allocates.
#pragma once

#include "assay/system/stack_trace.hpp"

namespace assay::detail::os {

/// From the caller outwards, or in the handler of a crash from the interrupted code.
void find_callers(CodeAddresses& addresses);

/// Whether this thread is in `note_throw_site`.
bool is_noting_throw_site();

/// As `place_of_call`, for an address inside an instruction. It names the executable too, if need
/// be in `name`. On Windows the offset is from the start of the file's code.
CodePlace named_place_of(std::uintptr_t address, std::span<char> name);

}  // namespace assay::detail::os
