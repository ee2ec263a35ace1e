#include "assay/supervisor/stack.hpp"

#include <algorithm>
#include <initializer_list>

#include "assay/base/format.hpp"
#include "assay/system/stack_trace.hpp"

namespace assay::detail {
namespace {

bool mentions_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

/// A function's name without its template arguments and parameters, which may mention anything.
std::string_view bare_name(const os::Frame& frame) {
  return std::string_view(frame.function).substr(0, frame.function.find_first_of("<(", 1));
}

/// From here outwards, every frame is the runner's.
bool ends_the_test(const os::Frame& frame) {
  return mentions_any(bare_name(frame), {"testing::Test::Run", "testing::UnitTest::Run",
                                         "__wrap_main", "__libc_start", "assay::detail::isolate"});
}

bool is_machinery(const os::Frame& frame) {
  return mentions_any(bare_name(frame), {"testing::internal::", "assay::", "__sanitizer", "__asan",
                                         "__lsan", "__ubsan", "__tsan", "std::_Function_handler",
                                         "std::__invoke", "std::function"}) ||
         mentions_any(frame.file, {"/libsanitizer/", "/libasan.", "/libubsan.", "/libtsan.",
                                   "/include/assay/", "/bits/invoke.h", "/bits/std_function.h"});
}

bool is_users(const os::Frame& frame) {
  return frame.line > 0 && frame.file.starts_with('/') &&
         !mentions_any(frame.file, {"/usr/include/", "/include/c++/", "/usr/lib/", "/googletest/",
                                    "/include/gtest/", "/include/gmock/"});
}

}  // namespace

void add_stack(Failure& failure, std::string_view trace) {
  for (const os::Frame& frame : os::name_frames(trace)) {
    if (ends_the_test(frame)) break;
    if (is_machinery(frame)) continue;
    const std::string function = frame.function.empty() ? "??" : frame.function;
    failure.stack.push_back(frame.line > 0
                                ? fmt::format("{} at {}:{}", function, frame.file, frame.line)
                                : fmt::format("{} in {}", function, frame.file));
    if (failure.file.empty() && is_users(frame)) {
      failure.file = frame.file;
      failure.line = frame.line;
    }
  }
}

}  // namespace assay::detail
