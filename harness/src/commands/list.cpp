// assay list: the names of the tests.
#include <memory>

#include "../project/ctest_properties.hpp"
#include "assay/harness/run.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/descriptor.hpp"

namespace assay::detail {
namespace {

struct ListEntry {
  SelectedTest selected;
};

void fields(Archive& archive, ListEntry& entry) {
  const Suite& suite = entry.selected.suite->suite;
  TestCase test = *entry.selected.test;
  std::string module = suite.module;
  std::string kind = suite.kind;
  std::vector<std::string> labels = items_of(test.properties, "LABELS");
  if (labels.empty() || !is_foreign(suite))
    std::ranges::move(labels_of(suite), std::back_inserter(labels));
  archive.field("name", test.name);
  archive.field("module", module);
  archive.field("kind", kind);
  archive.field("labels", labels);
  archive.field("file", test.file);
  archive.field("line", test.line);
  archive.field("disabled", test.disabled);
}

std::string list_text(const std::vector<SelectedTest>& tests, bool json) {
  std::string text = json ? R"({"format":1,"tests":[)" : "";
  for (const SelectedTest& one : tests) {
    if (json) {
      text.append(&one == tests.data() ? "\n" : ",\n").append(to_json(ListEntry{one}));
    } else {
      text.append(one.test->name).append(one.test->disabled ? " (disabled)\n" : "\n");
    }
  }
  return json ? text + "]}\n" : text;
}

}  // namespace

Subcommand list_command() {
  struct Given {
    ProjectOptions project{.with_foreign_tests = true, .purpose = Purpose::list};
    Filters filters;
    bool json = false;
  };
  const auto given = std::make_shared<Given>();
  Subcommand command = {
      .name = "list",
      .summary = "Build the tests and print their names",
      .options = {{"--json", "", "Print each test's module, kind, labels and place too, as JSON",
                   &given->json}},
      .examples = {"assay list -B build", "assay list -B build -L integration --json"},
      .run = [given] {
        const Project project = open_project(given->project, given->filters);
        const std::vector<SelectedTest> tests = select_some_tests(project, given->filters);
        os::write_all(os::standard_output, list_text(tests, given->json));
        return ExitCode::success;
      }};
  add_options(command.options, given->project);
  add_options(command.options, given->filters);
  return command;
}

}  // namespace assay::detail
