// Any bytes are refused with an Error, or read as an outcome that can be shown, stored and read
// again.
#include <cstdlib>

#include "assay/base/error.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/snapshot/diff.hpp"
#include "assay/snapshot/mismatch.hpp"

namespace {

using namespace assay::detail;

void exercise(Outcome (*read)(std::string_view), std::string_view input) {
  Outcome outcome;
  try {
    outcome = read(input);
  } catch (const assay::Error&) {
    return;
  }
  for (const Failure& failure : outcome.failures) colour_diff(describe(failure));
  for (const SnapshotRecord& snapshot : outcome.snapshots) {
    describe_mismatch(snapshot.expected, snapshot.actual.value_or(""));
  }
  const std::string json = to_json(from_json<Outcome>(to_json(outcome)));
  if (to_json(from_binary<Outcome>(to_binary(from_json<Outcome>(json)))) != json) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  exercise(from_json<Outcome>, {data, size});
  exercise(from_binary<Outcome>, {data, size});
  return 0;
}
