#include "sharing.hpp"

#include <algorithm>
#include <map>

#include "assay/base/format.hpp"
#include "assay/snapshot/update.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

/// Who used each snapshot file, by its absolute path.
class FileUsers {
 public:
  void add(const Outcome& test, const Suite& suite) {
    for_each_part(test, [&](const Outcome& part) {
      for (const SnapshotRecord& snapshot : part.snapshots) {
        if (snapshot.form != SnapshotRecord::Form::file) continue;
        users_[os::absolute_path(snapshot.path, suite.package_dir)].push_back({&part, &suite});
      }
    });
  }

  /// Whether it failed `part`, or something below it.
  bool fail_if_sharing(Outcome& part, const Suite& suite) const {
    bool shares = false;
    for (Outcome& child : part.children) shares = fail_if_sharing(child, suite) || shares;
    for (const SnapshotRecord& snapshot : part.snapshots) {
      if (snapshot.form != SnapshotRecord::Form::file) continue;
      const SnapshotUser self = {&part, &suite};
      const auto& users = users_.at(os::absolute_path(snapshot.path, suite.package_dir));
      const auto other = std::ranges::find_if(users, [&](auto user) { return user != self; });
      if (other == users.end()) continue;
      part.failures.push_back(
          {.message = fmt::format("{}: {}", snapshot.path, sharing_problem(self, *other)),
           .file = part.file,
           .line = part.line});
      shares = true;
      break;
    }
    if (shares) part.status = Status::failed;
    return shares;
  }

 private:
  std::map<std::string, std::vector<SnapshotUser>> users_;
};

}  // namespace

void fail_sharers_of_snapshots(const Project& project, RunReport& report) {
  std::map<std::string_view, const Suite*> suites;
  for (const ListedSuite& listed : project.suites) suites[listed.suite.id] = &listed.suite;
  const auto for_each_test = [&](const auto& visit) {
    for (Outcome& test : report.tests) {
      const auto suite = suites.find(test.suite);
      if (suite != suites.end() && test.status != Status::stale) visit(test, *suite->second);
    }
  };
  FileUsers users;
  for_each_test([&](const Outcome& test, const Suite& suite) { users.add(test, suite); });
  for_each_test([&](Outcome& test, const Suite& suite) { users.fail_if_sharing(test, suite); });
}

}  // namespace assay::detail
