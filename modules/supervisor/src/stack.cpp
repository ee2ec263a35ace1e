#include "assay/supervisor/stack.hpp"

#include <algorithm>
#include <initializer_list>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/stack_trace.hpp"

namespace assay::detail {
namespace {

bool mentions_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

/// The end of the brackets that open at `open`, of whatever kind they and those in them are.
std::size_t closing_bracket(std::string_view text, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < text.size(); ++i) {
    if (text[i] == '<' || text[i] == '(') ++depth;
    if ((text[i] == '>' || text[i] == ')') && --depth == 0) return i;
  }
  return text.size();
}

/// From here outwards, every frame is the runner's.
bool ends_the_test(const os::Frame& frame) {
  return mentions_any(frame.function, {"testing::Test::Run", "testing::UnitTest::Run",
                                       "__wrap_main", "__libc_start", "assay::detail::Isolator::"});
}

bool is_machinery(const os::Frame& frame) {
  return mentions_any(frame.function, {"testing::internal::", "assay::", "__sanitizer", "__asan",
                                       "__lsan", "__ubsan", "__tsan", "std::_Function_handler",
                                       "std::__invoke", "std::function", "__cxa_throw"}) ||
         mentions_any(frame.file,
                      {"/libsanitizer/", "/libasan.", "/libubsan.", "/libtsan.", "/include/assay/",
                       "/bits/invoke.h", "/bits/std_function.h", "/bits/std_thread.h"});
}

bool is_in_system_header(const os::Frame& frame) {
  return mentions_any(frame.file, {"/usr/include/", "/include/c++/", "/usr/lib/", "/googletest/",
                                   "/include/gtest/", "/include/gmock/"});
}

bool is_users(const os::Frame& frame) {
  return frame.line > 0 && os::is_absolute(frame.file) && !frame.is_in_runtime &&
         !is_in_system_header(frame);
}

/// Whether it is of the C or C++ library, by its source, or else by its file or name.
bool is_library(const os::Frame& frame, std::string_view called) {
  std::string_view name = std::string_view(frame.function).substr(0, frame.function.find('<'));
  if (!called.empty() && (name == called || name == std::string(called) + "64")) return true;
  if (frame.line > 0) return frame.is_in_runtime || is_in_system_header(frame);
  if (!name.starts_with("operator")) name.remove_prefix(name.rfind(' ') + 1);
  return frame.is_in_runtime || name.starts_with("std::") || name.starts_with("__") ||
         name.starts_with("_Unwind_") || name.starts_with("operator new");
}

void add_thread(Failure& failure, std::string_view trace, std::string_view called) {
  std::vector<os::Frame> frames;
  for (os::Frame& frame : os::name_frames(trace)) {
    frame.function = short_function_name(frame.function);
    if (ends_the_test(frame)) break;
    if (is_machinery(frame)) continue;
    frames.push_back(std::move(frame));
    // The frames beyond it may have no names to tell them by. What was inlined may have its name.
    const os::Frame& last = frames.back();
    if (last.function.ends_with("::TestBody") && !is_in_system_header(last)) break;
  }
  const auto first = std::ranges::find_if(
      frames, [&](const os::Frame& frame) { return !is_library(frame, called); });
  if (first != frames.end()) frames.erase(frames.begin(), first);
  for (const os::Frame& frame : frames) {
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

struct AlikeThreads {
  std::string trace;
  std::vector<std::string> ids;
};

/// Those of a pool are all at one place, and naming a stack is slow.
std::vector<AlikeThreads> threads_in(std::string_view traces) {
  std::vector<AlikeThreads> each;
  for (const std::string_view line : lines(traces)) {
    if (line.starts_with(thread_heading)) {
      each.push_back({"", {std::string(line.substr(thread_heading.size()))}});
    } else {
      each.back().trace.append(line).append("\n");
    }
  }
  std::vector<AlikeThreads> groups;
  for (AlikeThreads& one : each) {
    const auto group = std::ranges::find(groups, one.trace, &AlikeThreads::trace);
    group == groups.end() ? groups.push_back(std::move(one)) : group->ids.push_back(one.ids[0]);
  }
  return groups;
}

}  // namespace

std::vector<UsersCall> users_calls_in(const std::vector<std::string_view>& traces) {
  std::vector<UsersCall> calls;
  for (const std::vector<os::Frame>& frames : os::name_traces(traces)) {
    UsersCall& call = calls.emplace_back();
    for (os::Frame frame : frames) {
      frame.function = short_function_name(frame.function);
      if (ends_the_test(frame)) break;
      if (frame.function.find("assay::") != std::string::npos) continue;
      if (is_users(frame) && !is_machinery(frame)) {
        call = {frame.file, frame.line, call.function};
        break;
      }
      call.function = frame.function.substr(frame.function.rfind(' ') + 1);
    }
  }
  return calls;
}

std::string short_function_name(std::string_view function) {
  std::string name;
  for (std::size_t i = 0; i < function.size(); ++i) {
    const std::string_view rest = function.substr(i);
    std::size_t kept = 1;
    if (rest.starts_with("(anonymous namespace)::")) {
      i += rest.find(':') + 1;
      continue;
    }
    if (name.ends_with("operator")) {
      kept = rest.starts_with("()") ? 2 : std::max<std::size_t>(rest.find_first_not_of("<>=-"), 1);
    } else if (rest[0] == '<' || rest[0] == '(') {
      if (rest[0] == '<') name += "<...>";
      i = closing_bracket(function, i);
      continue;
    }
    name += rest.substr(0, kept);
    i += std::min(kept, rest.size()) - 1;
  }
  // The C library has a second name for its calls of its own functions.
  return replace_all(replace_all(name, " const", ""), "__GI_", "");
}

void add_stack(Failure& failure, std::string_view trace, std::string_view called) {
  const std::size_t own_end = trace.find(fmt::format("\n{}", thread_heading));
  add_thread(failure, trace.substr(0, own_end), called);
  if (own_end == std::string_view::npos) return;
  for (const AlikeThreads& threads : threads_in(trace.substr(own_end + 1))) {
    Failure other;
    add_thread(other, threads.trace, {});
    if (threads.trace.empty()) other.stack = {"(no answer, as when signals are blocked)"};
    // Any other thread without frames is Assay's own.
    if (other.stack.empty()) continue;
    failure.stack.push_back(
        fmt::format("thread{} {}:", threads.ids.size() > 1 ? "s" : "", join(threads.ids, ", ")));
    for (const std::string& frame : other.stack) failure.stack.push_back("  " + frame);
  }
}

void name_stack(Failure& failure) {
  const bool is_raw = failure.kind == FailureKind::crash || failure.kind == FailureKind::timeout ||
                      failure.kind == FailureKind::exception ||
                      failure.kind == FailureKind::sanitizer;
  // A raw frame is a number and a path.
  if (!is_raw || failure.stack.empty() || failure.stack[0].find(" /") != failure.stack[0].find(' '))
    return;
  Failure named;
  add_stack(named, join(failure.stack, "\n"));
  failure.stack = std::move(named.stack);
  if (named.file.empty() || failure.kind == FailureKind::exception) return;
  failure.file = std::move(named.file);
  failure.line = named.line;
}

}  // namespace assay::detail
