// Real ctest is the model. Random tests are declared by add_test and in two ways by Assay, and both
// callers must give all the same verdicts and keep the same order. ASSAY_CASES asks for more.
#include <algorithm>
#include <assay/property.hpp>
#include <set>

#include "assay/base/format.hpp"
#include "sample.hpp"

namespace assay::samples {
namespace {

using Texts = std::vector<std::string>;
/// To select only disabled tests is an error.
constexpr int always_selected = 4;

constexpr const char* includes_drawn_script =
    "set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_SOURCE_DIR}/drawn.cmake)\n";

/// A case configures and runs a whole project.
int cases_wanted() { return std::stoi(os::get_variable("ASSAY_CASES").value_or("8")); }

/// In its properties, "@" stands for the prefix that keeps its declarations apart.
struct DrawnTest {
  std::string ending;
  std::vector<std::pair<std::string, std::string>> properties = {};
  bool is_gtest = false;

  std::set<std::string> values(const std::string& name) const {
    std::set<std::string> found;
    for (const auto& [key, value] : properties) {
      if (key == name) found.insert(value);
    }
    return found;
  }
};

/// A test waits only for those before it, and a fixture's tests come in its order, so there is no
/// cycle.
DrawnTest draw_test(Choices& c, int index, int count) {
  DrawnTest test;
  test.is_gtest = c.integer(0, 3) == 3;
  test.ending =
      c.choose(Texts{"", "echo good", "echo bad", "echo skip", "echo good bad", "echo $V"});
  const std::string end = c.choose(
      Texts{"exit 0", "exit 0", "exit 0", "exit 1", "exit 7", "kill -SEGV $$", "sleep 600"});
  test.ending += "\n" + end;
  const auto maybe = [&](int one_in, const char* name, const Texts& values) {
    if (c.integer(1, one_in) == one_in) test.properties.emplace_back(name, c.choose(values));
  };
  if (end == "sleep 600") test.properties.emplace_back("TIMEOUT", "0.3");
  maybe(5, "WILL_FAIL", {"TRUE", "OFF"});
  maybe(5, "PASS_REGULAR_EXPRESSION", {"good", "nothing;g[a-o]+d", "a:b\n"});
  maybe(5, "FAIL_REGULAR_EXPRESSION", {"bad", "(x|b)ad\n"});
  maybe(5, "SKIP_REGULAR_EXPRESSION", {"skip\n"});
  // A failed check exits with 1, and Assay is stricter about that.
  maybe(5, "SKIP_RETURN_CODE", {"7", test.is_gtest ? "2" : "1"});
  maybe(4, "ENVIRONMENT", {"V=a", "V=bad"});
  maybe(4, "ENVIRONMENT_MODIFICATION", {"V=path_list_append:b", "V=set:good", "V=unset:"});
  if (index != always_selected) maybe(12, "DISABLED", {"TRUE"});
  maybe(12, "REQUIRED_FILES", {"/bin/sh", "/no/such/file"});
  maybe(4, "RESOURCE_LOCK", {"@one", "@two"});
  maybe(10, "RUN_SERIAL", {"TRUE"});
  maybe(8, "COST", {"-1", "5"});
  if (index > 0) maybe(4, "DEPENDS", {fmt::format("@{}Acts.0", c.integer(0, index - 1))});
  const char* role = 4 * index < count       ? "FIXTURES_SETUP"
                     : 4 * index < 3 * count ? "FIXTURES_REQUIRED"
                                             : "FIXTURES_CLEANUP";
  maybe(2, role, {"@db", "@web"});
  return test;
}

/// The prefix says how: by add_test, by Assay, or by Assay with the properties left to `script`.
void declare(const DrawnTest& test, std::size_t index, const std::string& prefix, std::string& code,
             std::string& script) {
  std::string properties = " LABELS drawn";
  for (const auto& [name, value] : test.properties)
    properties += fmt::format(" {} [[{}]]", name, detail::replace_all(value, "@", prefix));
  const std::string stem = prefix + std::to_string(index);
  const std::string act = fmt::format("sh ${{CMAKE_SOURCE_DIR}}/{}.sh {}Acts.0", index, stem);
  std::string declared =
      test.is_gtest ? fmt::format(" ENVIRONMENT \"START=acts;ACT=exec {}\"", act) : " LABELS any";
  if (prefix == "scripted.") {
    script += fmt::format("set_tests_properties({}Acts.0 PROPERTIES{})\n", stem, properties);
  } else {
    declared += properties;
  }
  if (prefix == "plain.") {
    const std::string by_gtest = fmt::format(
        "env START=acts \"ACT=exec {}\" $<TARGET_FILE:plain> --gtest_filter=Acts.0", act);
    code += fmt::format(
        "add_test(NAME {0}Acts.0 COMMAND {1})\nset_tests_properties({0}Acts.0 PROPERTIES{2})\n",
        stem, test.is_gtest ? by_gtest : act, properties);
  } else if (test.is_gtest) {
    code +=
        fmt::format("assay_discover_tests(plain TEST_PREFIX {} TEST_FILTER Acts.0 PROPERTIES{})\n",
                    stem, declared);
  } else {
    code += fmt::format("assay_add_program_test({}Acts.0 COMMAND {} PROPERTIES{})\n", stem, act,
                        declared);
  }
}

bool have_one_in_common(const std::set<std::string>& some, const std::set<std::string>& others) {
  return std::ranges::find_first_of(some, others) != some.end();
}

/// `log` has "+name" when a test began, and "-name" just before its ending.
void expect_order_kept(const std::vector<DrawnTest>& tests, const std::string& prefix,
                       const std::string& log) {
  const auto place = [&](char sign, std::size_t test) {
    return log.find(fmt::format("{}{}{}Acts.0\n", sign, prefix, test));
  };
  for (std::size_t later = 0; later < tests.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      if (std::max(place('-', earlier), place('-', later)) == std::string::npos) continue;
      const auto share = [&](const char* of_later, const char* of_earlier) {
        return have_one_in_common(tests[later].values(of_later), tests[earlier].values(of_earlier));
      };
      const bool must_follow =
          tests[later].values("DEPENDS").contains(fmt::format("@{}Acts.0", earlier)) ||
          share("FIXTURES_REQUIRED", "FIXTURES_SETUP") ||
          share("FIXTURES_CLEANUP", "FIXTURES_SETUP") ||
          share("FIXTURES_CLEANUP", "FIXTURES_REQUIRED");
      const bool must_be_apart = share("RESOURCE_LOCK", "RESOURCE_LOCK") ||
                                 !tests[later].values("RUN_SERIAL").empty() ||
                                 !tests[earlier].values("RUN_SERIAL").empty();
      const bool follows = place('-', earlier) < place('+', later);
      const bool leads = place('-', later) < place('+', earlier);
      EXPECT_TRUE(follows || !(must_follow || (must_be_apart && !leads)))
          << prefix << earlier << " and " << later << " in:\n"
          << log;
    }
  }
}

TEST_PROPERTY(Differential, CtestAndAssayRunAgree, (Choices & c), .cases = cases_wanted(),
              .shrinks = 40) {
  std::vector<DrawnTest> tests;
  const int count = c.integer(8, 16);
  tests.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) tests.push_back(draw_test(c, i, count));
  const std::string pattern = c.choose(Texts{"[.][0-9]+Acts", "[.][4-7]Acts"});
  const Texts prefixes = {"plain.", "own.", "scripted."};
  std::string code = includes_drawn_script;
  std::string script;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    for (const std::string& prefix : prefixes) declare(tests[i], i, prefix, code, script);
  }
  SCOPED_TRACE(code);
  SampleProject project = answer_sample(code);
  project.write("drawn.cmake", script);
  const std::string log = project.source("log");
  for (std::size_t i = 0; i < tests.size(); ++i) {
    project.write(fmt::format("{}.sh", i),
                  fmt::format("echo +$1 >> {0}\nsleep 0.01\necho -$1 >> {0}\n{1}\n",
                              detail::shell_quote(log), tests[i].ending));
  }

  Verdicts of_ctest;
  // In parallel, CTest 3.25 may end early, and without a word, once a serial test has not started.
  for (const char* jobs : {"-j8", "-j1"}) {
    project.write("log", "");
    const ToolRun run = project.ctest({jobs, "-R", pattern});
    of_ctest = verdicts_of_ctest(run);
    if (run.out.find(fmt::format("{0}/{0} Test", of_ctest.size())) != std::string::npos) break;
  }
  for (const std::string& prefix : prefixes) expect_order_kept(tests, prefix, project.read("log"));
  for (const auto& [name, status] : of_ctest)
    EXPECT_EQ(status, of_ctest.at("plain" + name.substr(name.find('.')))) << name;
  for (const auto& [name, status] : verdicts_of(project.assay({"report", "--json", "-R", pattern})))
    EXPECT_EQ(status, of_ctest.at(name)) << "in the report of " << name;

  project.write("log", "");
  EXPECT_EQ(verdicts_of(project.assay({"run", "--json", "-j8", "-R", pattern})), of_ctest);
  for (const std::string& prefix : prefixes) expect_order_kept(tests, prefix, project.read("log"));
}

TEST_PROPERTY(Differential, PatternsMatchAsInCtest, (Choices & c), .cases = cases_wanted(),
              .shrinks = 40) {
  const Texts parts = {"a",    "b",   "a",     "b",    ".",  "*", "+",    "?",    "|",
                       "(",    ")",   "(a|b)", "(ab)", "^",  "$", "[ab]", "[^a]", "[]a-c]",
                       "[a-]", "\\.", "\\d",   "{1}",  "\n", "é", "[\\]"};
  const Texts bytes = {"a", "b", "a", "b", "d", ".", "]", "\\\\", "\\n", "\\r", "\\0", "é", "{1}"};
  std::string code;
  for (int i = 0; i < 60; ++i) {
    const std::string pattern =
        detail::join(c.list(1, 5, [&](Choices& d) { return d.choose(parts); }), "");
    const std::string output =
        detail::join(c.list(5, [&](Choices& d) { return d.choose(bytes); }), "");
    code += fmt::format(
        "add_test(r{0} printf [=[{1}]=])\nset_tests_properties(r{0} PROPERTIES "
        "PASS_REGULAR_EXPRESSION [=[\n{2}]=])\n",
        i, output, pattern);
  }
  SCOPED_TRACE(code);
  // Only ctest reads the script, so no case configures or builds anything.
  SampleProject project =
      SampleProject::shared({{"CMakeLists.txt", std::string(includes_drawn_script) +
                                                    "assay_add_program_test(own COMMAND true)"}});
  project.write("drawn.cmake", code);
  const Verdicts of_ctest = verdicts_of_ctest(project.ctest({"-j2", "-R", "^r[0-9]"}));
  for (const auto& [name, status] : verdicts_of(project.assay({"run", "--json", "-R", "^r[0-9]"})))
    EXPECT_EQ(status, of_ctest.at(name)) << name;
}

}  // namespace
}  // namespace assay::samples
