#include "assay/system/stack_trace.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "assay/base/error.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "stack_calls.hpp"

namespace assay::detail::os {
namespace {

/// For each offset, its frame and then those that it was inlined into.
std::vector<std::vector<Frame>> ask_addr2line(const std::string& object,
                                              const std::vector<std::string>& offsets) {
  Spawn how{.arguments = {"addr2line", "-afiC", "-e", object}, .errors = Spawn::null};
  if (object.ends_with(".exe") || object.ends_with(".dll")) {
    // Wine has the root folder as a drive.
    if (!is_windows && object.find(":/") == 1) how.arguments.back().erase(0, 2);
    how.arguments.insert(how.arguments.end(), {"-j", ".text"});
  }
  how.arguments.insert(how.arguments.end(), offsets.begin(), offsets.end());
  how.environment = {"LD_PRELOAD", "DEBUGINFOD_URLS"};
  std::string output;
  try {
    output = run_capturing(std::move(how)).output;
  } catch (const Error&) {
    return {};
  }
  std::vector<std::vector<Frame>> found;
  const auto answer = lines(output);
  for (std::size_t i = 0; i < answer.size(); ++i) {
    if (answer[i].starts_with("0x")) {
      found.emplace_back();
    } else if (!found.empty() && i + 1 < answer.size()) {
      const std::string_view function = trim(answer[i]);
      std::string_view place = trim(answer[++i]);
      place = place.substr(0, place.find(" (discriminator"));
      const std::size_t colon = place.rfind(':');
      const auto line = static_cast<int>(parse_unsigned(place.substr(colon + 1)).value_or(0));
      const std::string file(place.substr(0, colon));
      found.back().push_back({std::string(function == "??" ? "" : function),
                              line > 0 ? absolute_path(file) : object, line});
    }
  }
  return found;
}

bool is_in_runtime(std::string_view line) {
  const std::string_view name = line.substr(line.rfind('/') + 1);
  constexpr std::array runtimes = {
      "libc.so",     "libpthread.so", "libstdc++.so",    "libgcc_s.so",
      "libc++.so",   "libc++abi.so",  "libunwind.so",    "libasan.so",
      "libubsan.so", "libtsan.so",    "ntdll.dll",       "kernel32.dll",
      "msvcrt.dll",  "ucrtbase.dll",  "libstdc++-6.dll", "libsystem_"};
  return std::ranges::any_of(runtimes, [&](const char* start) { return name.starts_with(start); });
}

std::vector<std::string_view> lines_to_name(std::string_view trace) {
  const std::vector<std::string_view> all = lines(trace);
  std::vector<std::string_view> kept;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!is_in_runtime(all[i]) || (i + 1 < all.size() && !is_in_runtime(all[i + 1]))) {
      kept.push_back(all[i]);
    }
  }
  return kept;
}

}  // namespace

std::string_view take_stack_trace(std::span<char> buffer) {
  CodeAddresses addresses;
  find_callers(addresses);
  return write_stack_trace(addresses, buffer);
}

std::string_view write_stack_trace(const CodeAddresses& addresses, std::span<char> buffer) {
  std::array<char, 1024> name{};
  char* out = buffer.data();
  char* const end = out + buffer.size();
  for (const std::uintptr_t address : std::span(addresses.items.data(), addresses.count)) {
    const CodePlace place = named_place_of(address, name);
    if (place.object == nullptr) continue;
    const std::string_view object = place.object;
    if (static_cast<std::size_t>(end - out) < 2 * sizeof address + object.size() + 2) break;
    out = std::to_chars(out, end, place.offset, 16).ptr;
    *out++ = ' ';
    out = std::ranges::copy(object, out).out;
    *out++ = '\n';
  }
  return {buffer.data(), static_cast<std::size_t>(out - buffer.data())};
}

std::vector<std::vector<Frame>> name_traces(const std::vector<std::string_view>& traces) {
  std::map<std::string, std::map<std::string, std::vector<Frame>>> objects;
  const auto frames_at = [&](std::string_view line) -> std::vector<Frame>& {
    const std::size_t space = line.find(' ');
    return objects[std::string(line.substr(space + 1))][std::string(line.substr(0, space))];
  };
  for (const std::string_view trace : traces)
    std::ranges::for_each(lines_to_name(trace), frames_at);
  for (auto& [object, places] : objects) {
    std::vector<std::string> offsets;
    for (const auto& place : places) offsets.push_back(place.first);
    std::vector<std::vector<Frame>> found = ask_addr2line(object, offsets);
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      if (i == found.size()) found.push_back({{"", object + "+0x" + offsets[i], 0}});
      for (Frame& frame : found[i]) frame.is_in_runtime = is_in_runtime(object);
      places[offsets[i]] = std::move(found[i]);
    }
  }

  std::vector<std::vector<Frame>> named;
  for (const std::string_view trace : traces) {
    std::vector<Frame>& frames = named.emplace_back();
    for (const std::string_view line : lines_to_name(trace))
      std::ranges::copy(frames_at(line), std::back_inserter(frames));
  }
  return named;
}

std::vector<Frame> name_frames(std::string_view trace) { return name_traces({trace}).front(); }

}  // namespace assay::detail::os
