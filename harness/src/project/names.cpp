#include "names.hpp"

#include <map>
#include <unordered_map>

#include "assay/base/format.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/files.hpp"
#include "ctest_properties.hpp"

namespace assay::detail {
namespace {

/// By suite id, and then by name: what goes before that name.
using Qualifiers = std::map<std::string, std::map<std::string, std::string>>;

Qualifiers find_shared_names(const std::vector<ListedSuite>& suites) {
  if (suites.size() < 2) return {};
  std::unordered_map<std::string_view, const Suite*> first;
  std::map<std::string_view, std::vector<const Suite*>> shared;
  for (const ListedSuite& listed : suites) {
    for (const TestCase& test : listed.tests) {
      const auto [earlier, is_new] = first.try_emplace(test.name, &listed.suite);
      if (!is_new)
        shared.try_emplace(test.name, 1, earlier->second).first->second.push_back(&listed.suite);
    }
  }
  Qualifiers qualifiers;
  for (const auto& [name, bearers] : shared) {
    std::map<std::string_view, int> in_module;
    for (const Suite* suite : bearers) ++in_module[suite->module];
    for (const Suite* suite : bearers) {
      qualifiers[suite->id][std::string(name)] =
          in_module[suite->module] == 1 ? suite->module : suite->id;
    }
  }
  return qualifiers;
}

}  // namespace

bool are_shared_names_damaged(const Project& project) {
  try {
    if (const auto kept = os::read_file_if_present(project.state_dir + "/shared-names"))
      from_binary<Qualifiers>(*kept);
    return false;
  } catch (const Error&) {
    return true;
  }
}

void give_final_names(Project& project, bool whole) {
  for (ListedSuite& listed : project.suites) {
    const std::string prefix = listed.suite.value("test_prefix");
    const std::string suffix = listed.suite.value("test_suffix");
    const bool disabled = is_on(listed.suite.property("DISABLED"));
    for (TestCase& test : listed.tests) {
      test.name.insert(0, prefix).append(suffix);
      test.disabled = test.disabled || disabled;
    }
  }

  const std::string file = project.state_dir + "/shared-names";
  const std::string kept = os::read_file_if_present(file).value_or(to_binary(Qualifiers()));
  Qualifiers qualifiers = whole ? Qualifiers() : from_binary<Qualifiers>(kept);
  for (auto& [id, shared] : find_shared_names(project.suites)) qualifiers[id].merge(shared);
  if (whole && to_binary(qualifiers) != kept) os::publish_file(file, to_binary(qualifiers));
  for (ListedSuite& listed : project.suites) {
    const auto& own = qualifiers[listed.suite.id];
    for (TestCase& test : listed.tests) {
      if (const auto found = own.find(test.name); found != own.end()) {
        test.name = fmt::format("{}:{}", found->second, test.name);
      }
    }
  }
}

}  // namespace assay::detail
