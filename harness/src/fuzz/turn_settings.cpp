#include "turn_settings.hpp"

#include <algorithm>

#include "../project/ctest_properties.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/limits.hpp"

namespace assay::detail {
namespace {

std::string sanitizer_options(const std::string& sanitizers) {
  std::string options = "-fno-sanitize=all";
  if (sanitizers == "none") return options;
  for (const std::string_view name : split(sanitizers, ',')) {
    if (name != "address" && name != "undefined") {
      throw error(
          "--sanitize takes address, undefined, both with a comma between, or none; not '{}'",
          sanitizers);
    }
    options += fmt::format(" -fsanitize={}", name);
  }
  // That check needs all the code, also GoogleTest's and each library's, to have run-time types.
  return options + " -fno-sanitize=vptr";
}

}  // namespace

Instrumentation fuzzing_instrumentation(const std::string& sanitizers) {
  const std::string sanitize = sanitizer_options(sanitizers);
  // Both compilers are kept from merging conditions, which would hide each step towards a bug.
  const std::string for_gcc = sanitize +
                              " -fsanitize-coverage=trace-pc,trace-cmp -fno-ssa-phiopt "
                              "--param=logical-op-non-short-circuit=0";
  const std::string for_clang =
      sanitize +
      " -fno-sanitize=function -fsanitize=fuzzer-no-link -fsanitize-coverage=trace-pc "
      "-fno-sanitize-coverage=inline-8bit-counters,pc-table,indirect-calls,stack-depth";
  return {.name = "fuzz",
          .project_options = {"SHELL:-O1 -g1 -w -fno-lto -fno-omit-frame-pointer -U_FORTIFY_SOURCE",
                              for_compiler("GNU", for_gcc), for_compiler("Clang", for_clang)},
          .framework_options = {"SHELL:-fno-sanitize=all -fno-lto"},
          .link_options = {"SHELL:-fno-lto " + sanitize},
          // The hooks are in the executable.
          .shared_link_options = {"LINKER:--unresolved-symbols=ignore-all"},
          .program_link_options = {"LINKER:--undefined=assay_fuzz_hooks",
                                   "LINKER:--export-dynamic-symbol=__sanitizer_cov_*"},
          .program_libraries = {"Assay::fuzz_hooks"},
          .test_link_options = {"LINKER:--undefined=assay_fuzzer"},
          .test_libraries = {"Assay::fuzz"},
          // A generator of sources need not free its memory.
          .build_environment = {"ASAN_OPTIONS=" + os::get_variable("ASAN_OPTIONS").value_or("") +
                                ":detect_leaks=0"}};
}

std::string reason_not_to_fuzz(const SelectedTest& test) {
  if (is_on(property_of(test, "WILL_FAIL"))) return "not fuzzed, since it has WILL_FAIL";
  if (property_of(test, "PASS_REGULAR_EXPRESSION").empty()) return {};
  return "not fuzzed, since it has a PASS_REGULAR_EXPRESSION";
}

std::int64_t heap_limit_of(const Suite& suite) {
  return suite.memory_limit_bytes > 0 ? suite.memory_limit_bytes : std::int64_t{1} << 30U;
}

std::int64_t limit_of_turn(const TurnOrder& order, const Suite& suite) {
  const auto own = std::max(suite.timeout.value_or(default_time_limit), default_time_limit);
  return order.search_ms + 3 * order.shrink_ms + 5 * own.count();
}

std::vector<std::string> variables_of_turn(const std::string& order_file, const TurnOrder& order,
                                           const Suite& suite) {
  // Names and long stacks are slow, and only the last replay of a failure gets them. Containers
  // pass between the project's code and Assay's, which has no sanitizer to keep their marks right.
  // New memory is filled, so that a case which reads it fails alike in each process.
  const std::string address = fmt::format(
      "symbolize=0:malloc_context_size=2:quarantine_size_mb=8:detect_container_overflow=0:"
      "max_malloc_fill_size=65536:max_allocation_size_mb={}",
      (order.heap_bytes >> 20U) + 1);
  return {fmt::format("{}={}", turn_variable, order_file),
          fmt::format("ASAN_OPTIONS={}:{}", address, suite.variable("ASAN_OPTIONS").value_or(""))};
}

}  // namespace assay::detail
