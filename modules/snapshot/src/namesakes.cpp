#include "assay/snapshot/namesakes.hpp"

#include <map>
#include <mutex>
#include <unordered_map>

#include "assay/base/format.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/files.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"

namespace assay::detail {

/// A test in another executable of the module, which holds for as long as that is not built again.
struct DistantNamesake {
  std::string name;
  std::string executable;
  std::int64_t built_ns = 0;
};

void fields(Archive& archive, DistantNamesake& namesake) {
  archive.field("name", namesake.name);
  archive.field("executable", namesake.executable);
  archive.field("built_ns", namesake.built_ns);
}

namespace {

/// By `distant_key`.
using DistantNamesakes = std::map<std::string, DistantNamesake>;

std::string distant_key(const Suite& suite, std::string_view test_slug) {
  return fmt::format("{}/{}", suite.id, test_slug);
}

std::string distant_file(const std::string& state_dir) { return state_dir + "/namesakes"; }

std::int64_t time_of_build(const std::string& executable) {
  return os::stamp_of(executable).value_or(os::FileStamp()).modified_ns;
}

void add_distant_namesakes(const std::vector<const TestsOfSuite*>& module,
                           DistantNamesakes& found) {
  using Test = std::pair<const Suite*, std::string_view>;
  const auto add = [&](const Suite& suite, const std::string& test_slug, const Test& other) {
    const std::string& executable = other.first->executable;
    found[distant_key(suite, test_slug)] = {
        fmt::format("{} of {}", other.second, other.first->target), executable,
        time_of_build(executable)};
  };
  std::unordered_map<std::string, Test> firsts;
  for (const TestsOfSuite* tests : module) {
    for (const std::string_view name : tests->names) {
      const Test test = {tests->suite, name};
      const auto first = firsts.try_emplace(slug(name), test).first;
      if (first->second.first == test.first) continue;
      add(*test.first, first->first, first->second);
      add(*first->second.first, first->first, test);
    }
  }
}

std::string namesake_elsewhere(const Suite& suite, const std::string& wanted) {
  const std::optional<std::string> bytes = os::read_file_if_present(distant_file(suite.state_dir));
  if (!bytes) return {};
  const auto known = from_binary<DistantNamesakes>(*bytes);
  const auto found = known.find(distant_key(suite, wanted));
  if (found == known.end()) return {};
  const DistantNamesake& other = found->second;
  // Nothing is built again in a pack, which may lack the other executable.
  const bool is_packed = !suite.value("original_package_dir").empty();
  return is_packed || time_of_build(other.executable) == other.built_ns ? other.name : "";
}

std::string namesake_among(const std::vector<std::string>& tests, const Scope& scope,
                           const std::string& wanted) {
  for (const std::string& name : tests) {
    const bool is_itself = scope.kind() == Scope::Kind::test && name == scope.name();
    if (!is_itself && slug(name) == wanted) return name;
  }
  return {};
}

/// What has kept files in one test so far, itself and all below it.
struct FileOwners {
  std::mutex lock;
  std::map<std::string, std::string> names_by_slug;
};

}  // namespace

std::string sharing_problem(std::string_view one, std::string_view other) {
  return fmt::format("the tests {} and {} would share this file; rename one", one, other);
}

std::string find_namesake(Scope& owner, const Suite& suite) {
  Scope* test = &owner;
  while (test->parent() != nullptr) test = test->parent();
  auto& owners = test->state<FileOwners>();
  const std::lock_guard guard(owners.lock);
  // The test's own slug counts too, as those of its rows and subtests are made from it.
  for (const Scope* scope : {test, &owner}) {
    const std::string wanted = slug_of(*scope);
    std::string other;
    if (const auto known = owners.names_by_slug.find(wanted); known != owners.names_by_slug.end()) {
      if (known->second != scope->name()) other = known->second;
    } else {
      other = namesake_among(lookalikes_of(scope->name()), *scope, wanted);
      if (other.empty()) other = namesake_elsewhere(suite, wanted);
    }
    if (!other.empty()) return sharing_problem(scope->name(), other);
    owners.names_by_slug.try_emplace(wanted, scope->name());
  }
  return {};
}

void publish_namesakes(const std::vector<TestsOfSuite>& suites, const std::string& state_dir) {
  std::map<std::string, std::vector<const TestsOfSuite*>> modules;
  for (const TestsOfSuite& tests : suites) modules[snapshot_folder(*tests.suite)].push_back(&tests);
  DistantNamesakes found;
  for (const auto& [folder, module] : modules) {
    if (module.size() > 1) add_distant_namesakes(module, found);
  }
  const std::string file = distant_file(state_dir);
  const std::string bytes = to_binary(found);
  if (os::read_file_if_present(file).value_or(to_binary(DistantNamesakes())) != bytes) {
    os::publish_file(file, bytes);
  }
}

}  // namespace assay::detail
