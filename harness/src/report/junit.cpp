// JUnit XML, within what the schema of Jenkins' xUnit plugin (junit-10.xsd) allows: the strictest
// of the common readers. It rejects `file` and `line`, which the others take, so those are
// optional.
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "assay/base/format.hpp"
#include "assay/snapshot/naming.hpp"
#include "details.hpp"
#include "formats.hpp"
#include "readable.hpp"

namespace assay::detail {
namespace {

/// Where paths are given from, if the cases are to have their places.
using Workspace = std::optional<std::string>;

struct JunitCounts {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t skipped = 0;
};

void set_attribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = visible(value).c_str();
}

void set_time(pugi::xml_node node, double milliseconds) {
  set_attribute(node, "time", fmt::format("{:.3f}", milliseconds / 1000));
}

void set_counts(pugi::xml_node node, const JunitCounts& counts) {
  node.append_attribute("tests") = counts.tests;
  node.append_attribute("failures") = counts.failures;
  node.append_attribute("errors") = 0;
}

void add_output(pugi::xml_node node, const Outcome& outcome) {
  if (outcome.output.empty()) return;
  node.append_child("system-out").text() = visible_output(outcome.output).c_str();
}

std::string failure_text(const Outcome& outcome) {
  std::string text = failure_details(outcome, Palette(false));
  if (outcome.repeats) text += fmt::format("  {}\n", failure_rate(*outcome.repeats));
  if (!outcome.rerun.empty()) text += fmt::format("  rerun: {}\n", visible(outcome.rerun));
  return text;
}

pugi::xml_node add_failure(pugi::xml_node test, const char* element, const Outcome& outcome) {
  pugi::xml_node node = test.append_child(element);
  set_attribute(node, "message", headline(outcome));
  const bool has_kind = outcome.status == Status::failed && !outcome.failures.empty();
  set_attribute(node, "type",
                has_kind ? name_of(outcome.failures.front().kind) : name_of(outcome.status));
  return node;
}

/// Rows and subtests become test cases of their own, after their parent.
void add_case(pugi::xml_node suite, const Outcome& outcome, const Outcome& whole,
              const Workspace& workspace, JunitCounts& counts) {
  pugi::xml_node test = suite.append_child("testcase");
  set_attribute(test, "name", outcome.name);
  set_attribute(test, "classname", whole.module);
  if (const Outcome& placed = outcome.file.empty() ? whole : outcome;
      workspace && !placed.file.empty()) {
    set_attribute(test, "file", package_relative(placed.file, *workspace));
    if (placed.line > 0) test.append_attribute("line") = placed.line;
  }
  set_time(test, outcome.duration_ms);
  ++counts.tests;
  if (is_bad(outcome.status)) {
    ++counts.failures;
    add_failure(test, "failure", outcome).text() = failure_text(outcome).c_str();
  } else if (outcome.status == Status::skipped || outcome.status == Status::disabled) {
    ++counts.skipped;
    set_attribute(test.append_child("skipped"), "message",
                  outcome.status == Status::disabled ? "disabled" : outcome.skip_reason);
  }
  for (const Outcome& attempt : outcome.attempts) {
    if (attempt.status != Status::failed) continue;
    pugi::xml_node earlier =
        add_failure(test, is_bad(outcome.status) ? "rerunFailure" : "flakyFailure", attempt);
    earlier.append_child("stackTrace").text() = failure_text(attempt).c_str();
    add_output(earlier, attempt);
  }
  add_output(test, outcome);
  for (const Outcome& child : outcome.children) add_case(suite, child, whole, workspace, counts);
}

void add_suite(pugi::xml_node root, std::string_view module,
               const std::vector<const Outcome*>& tests, const Workspace& workspace,
               JunitCounts& all) {
  pugi::xml_node suite = root.append_child("testsuite");
  JunitCounts counts;
  double milliseconds = 0;
  for (const Outcome* test : tests) {
    add_case(suite, *test, *test, workspace, counts);
    milliseconds += test->duration_ms;
  }
  set_attribute(suite, "name", module);
  set_counts(suite, counts);
  suite.append_attribute("skipped") = counts.skipped;
  set_time(suite, milliseconds);
  all.tests += counts.tests;
  all.failures += counts.failures;
}

}  // namespace

std::string junit_report(const RunReport& report, const Workspace& workspace) {
  std::map<std::string_view, std::vector<const Outcome*>> modules;
  for (const Outcome& test : report.tests) modules[test.module].push_back(&test);

  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  set_attribute(declaration, "version", "1.0");
  set_attribute(declaration, "encoding", "UTF-8");
  pugi::xml_node root = document.append_child("testsuites");
  JunitCounts counts;
  for (const auto& [module, tests] : modules) add_suite(root, module, tests, workspace, counts);
  set_attribute(root, "name", "assay");
  set_counts(root, counts);
  set_time(root, report.duration_ms);

  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace assay::detail
