#include "undefined_behaviour.hpp"

#include <atomic>

#include "assay/base/format.hpp"
#include "assay/trial/reporting.hpp"

namespace assay::detail {
namespace {

/// The texts are UBSan's own, and last as long as the program.
struct UndefinedBehaviour {
  std::atomic<const char*> kind = nullptr;
  const char* file = nullptr;
  unsigned line = 0;
};
constinit UndefinedBehaviour first_report;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::weak]] void __ubsan_get_current_report_data(const char** kind,
                                                              const char** message,
                                                              const char** file, unsigned* line,
                                                              unsigned* column, char** address);

/// UBSan calls this for each report, one at a time.
extern "C" [[gnu::used, gnu::visibility("default")]] void __ubsan_on_report() {
  if (first_report.kind != nullptr) return;
  const char* kind = nullptr;
  const char* message = nullptr;
  unsigned column = 0;
  char* address = nullptr;
  __ubsan_get_current_report_data(&kind, &message, &first_report.file, &first_report.line, &column,
                                  &address);
  first_report.kind = kind;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

void forget_undefined_behaviour() { first_report.kind.store(nullptr, std::memory_order_relaxed); }

void fail_for_undefined_behaviour() {
  const char* kind = first_report.kind;
  if (kind == nullptr) return;
  fail({.kind = FailureKind::crash,
        .message = fmt::format("UndefinedBehaviorSanitizer: {}", kind),
        .file = first_report.file,
        .line = static_cast<int>(first_report.line)});
}

}  // namespace assay::detail
