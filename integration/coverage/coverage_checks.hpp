// What must hold for `assay coverage` with each compiler.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <assay/test.hpp>

#include "assay/base/text.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "sample_project.hpp"
#include "toolchain.hpp"

namespace assay::samples {

inline SampleProject coverage_sample(const Arguments& options = {}) {
  return SampleProject::shared(files_in("integration/coverage/sample"), options);
}

/// FILE:LINE of the line that ends in this comment.
inline std::string marked(const SampleProject& project, const std::string& file,
                          const std::string& mark) {
  const std::string text = project.read(file);
  const std::string before = text.substr(0, text.find("// " + mark + "\n"));
  return file + ":" + std::to_string(1 + std::ranges::count(before, '\n'));
}

inline void expect_every_ending_is_counted(SampleProject& project) {
  const std::vector<std::array<std::string, 4>> lines = {
      {"Good", "src/shapes.cpp", "triangle", "Good.Triangle Good.Both"},
      {"Good", "src/shapes.cpp", "square", "Good.Both"},
      {"Good", "src/shapes.hpp", "template", "Good.Triangle"},
      {"Good", "src/shapes.cpp", "negative", "Good.Signs"},
      {"Ends", "src/shapes.cpp", "aborts", "Ends.Aborts"},
      {"Ends", "src/sh é.cpp", "shared", "Ends.Aborts"},
      {"Ends", "src/shapes.cpp", "before a fault", "Ends.Faults"},
      {"Ends", "src/shapes.cpp", "hangs", "Ends.Hangs"},
      {"Ends", "src/tool.cpp", "quits", "Ends.Quits"},
      {"Ends", "src/tool.cpp", "serves", "Ends.Serves"},
      {"plain", "src/tool.cpp", "plain", "plain"}};
  for (const auto& [word, file, mark, tests] : lines) {
    const ToolRun run = project.assay({"coverage", word, "--who", marked(project, file, mark)});
    EXPECT_EQ(run.status, word == "Ends" ? 1 : 0) << run;
    const std::string named = detail::replace_all(tests, " ", "\n  ");
    EXPECT_THAT(run.out, testing::EndsWith(":\n  " + named + "\n")) << mark;
  }
  EXPECT_THAT(
      project.assay({"coverage", "Good", "--who", marked(project, "src/tool.cpp", "bare")}).out,
      testing::HasSubstr("ran, in a program that was not given its test's environment"));
}

/// gcovr reads the counts that plain ctest leaves in the same build.
inline void expect_totals_of_gcovr(SampleProject& project, const std::string& gcov) {
  const std::string ours = temp_dir() / "ours.xml";
  const std::string theirs = temp_dir() / "theirs.xml";
  project.assay({"coverage", "--seed=1", "-E", "Ends", "--cobertura", ours}).checked();
  const std::string build = project.state("builds/coverage");
  run_tool({"find", build, "-name", "*.gcda", "-delete"}).checked();
  run_tool({toolchain().ctest, "-C", "Debug", "-E", "Ends"},
           {.env = {"ASSAY_SEED=1"}, .cwd = build})
      .checked();
  run_tool({"gcovr", "--gcov-executable", gcov, "-r", project.source(), "-f", project.source("src"),
            "-e", ".*unneeded.*", "--xml", theirs, build},
           {.cwd = build})
      .checked();
  const auto totals = [](const std::string& file) {
    return run_tool(
               {"xmllint", "--nonet", "--xpath",
                "concat(/*/@lines-covered, '/', /*/@lines-valid, ' ', /*/@branches-covered, '/', "
                "/*/@branches-valid, ' ', count(//class), ' ', sum(//line[@hits=0]/@number))",
                file})
        .checked()
        .out;
  };
  EXPECT_EQ(totals(ours), totals(theirs));
}

}  // namespace assay::samples
