// Whatever the source, a rewrite changes literals and leaves the same calls in the same code.
#include <cstdint>
#include <cstdlib>

#include "assay/base/error.hpp"
#include "assay/snapshot/literal.hpp"
#include "assay/snapshot/source.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace assay::detail;
  const std::string_view input(data, size);
  const std::size_t border = input.find('\xff');
  const std::string_view value = input.substr(0, border);
  const Source source(std::string(input.substr(border + 1)));
  expected_value(value, source.text());

  std::vector<LiteralEdit> edits;
  for (const Call& call : source.calls()) {
    try {
      const std::size_t found = source.find_calls(call.first_line, {false, call.arguments}, 1)[0];
      edits.push_back({found, source.literal_for(found, value)});
    } catch (const assay::Error&) {  // NOLINT(bugprone-empty-catch): it may always refuse
    }
  }
  const Source rewritten(source.rewrite(edits));
  if (!rewritten.same_code_as(source)) std::abort();
  for (const LiteralEdit& edit : edits) {
    if (rewritten.literal_of(edit.call) != edit.literal) std::abort();
  }
  return 0;
}
