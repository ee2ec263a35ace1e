// Reading what sanitizers print.
#pragma once

#include <string_view>
#include <vector>

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

/// A failure for each report in `text`, which may lack its summary or have nothing else. A message
/// starts with the sanitizer's name, and its next word is the same for each error of one kind.
std::vector<Failure> sanitizer_failures_in(std::string_view text);

/// The last one, such as "AddressSanitizer: heap-buffer-overflow a.cpp:3 in f", or empty.
std::string_view sanitizer_summary(std::string_view output);

/// UBSan's report, if that is the last line of `output`.
std::optional<Failure> undefined_behaviour_ending(std::string_view output);

/// Whether the sanitizer has only caught a signal, which would be a crash without it too.
bool tells_of_fatal_signal(const Failure& report);

}  // namespace assay::detail
