#include "ctest_rerun.hpp"

#include <set>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/system/files.hpp"
#include "ctest_listing.hpp"
#include "foreign.hpp"

namespace assay::detail {
namespace {

/// The one that ctest reads, of lines "number:name". Each dashboard run leaves its own.
std::string latest_list_of_failures(const std::string& logs) {
  std::string latest;
  std::int64_t latest_ns = 0;
  for (const std::string& name : os::list_folder(logs)) {
    const std::string path = fmt::format("{}/{}", logs, name);
    const auto stamp = name.starts_with("LastTestsFailed") ? os::stamp_of(path) : std::nullopt;
    if (!stamp || stamp->modified_ns < latest_ns) continue;
    latest = path;
    latest_ns = stamp->modified_ns;
  }
  return latest;
}

}  // namespace

void renumber_failed_tests(const Project& project, const std::string& folder) {
  const std::string file = latest_list_of_failures(folder + "/Testing/Temporary");
  if (file.empty()) return;
  const std::string before = os::read_file(file);
  std::set<std::string_view> failed;
  for (const std::string_view line : lines(before)) failed.insert(line.substr(line.find(':') + 1));

  const os::TemporaryFolder apart(sandbox_root());
  std::string now;
  int number = 0;
  for (const CTestTest& test :
       list_with_ctest(ctest_over(project, {folder}, apart.path(), CTestLists::bare))) {
    ++number;
    if (failed.contains(test.name)) now += fmt::format("{}:{}\n", number, test.name);
  }
  if (now != before) os::publish_file(file, now);
}

}  // namespace assay::detail
