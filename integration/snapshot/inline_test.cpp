// Inline snapshots: real sources are rewritten, compiled again and run.
#include <gmock/gmock.h>

#include <random>

#include "assay/base/format.hpp"
#include "assay/snapshot.hpp"
#include "sample.hpp"
#include "sample_source.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

using testing::HasSubstr;

TEST(InlineSnapshots, EachValueReachesItsOwnCallOrIsRefused) {
  SampleProject project = snapshot_sample();
  const ToolRun run = project.assay({"update", "-R", "Good|Bad"});
  EXPECT_EQ(run.status, 1);
  EXPECT_SNAPSHOT(
      detail::replace_all(run.out.substr(run.out.find("created")), project.source() + "/", ""), R"(
      created inline.cpp:10
      updated inline.cpp:11
      created inline.cpp:12
      created inline.cpp:16
      created inline.cpp:16
      created inline.cpp:17
      created inline.cpp:17
      created inline.cpp:19
      created inline.cpp:20
      created inline.cpp:23
      created inline.cpp:34
      inline.cpp:30: error: not updated: equal calls share that line; give each a line of its own
      inline.cpp:32: error: not updated: that line does not hold the call that ran; if another macro writes it, edit it by hand, and if the code has moved, build and run the test again
      inline.cpp:27: error: not updated: it saw two different values, "foo" in Bad.Loops and "bar" in Bad.Loops; give each a snapshot of its own
      11 changes written, 3 refused

      )");
  EXPECT_SNAPSHOT_FILE(project.read("inline.cpp"));
  EXPECT_THAT(project.assay({"update", "-R", "Good"}).checked().out, HasSubstr("0 changes"));
}

TEST(InlineSnapshots, ASourceEditedSinceItsBuildIsRefused) {
  SampleProject project = snapshot_sample();
  const std::string edited = project.read("inline.cpp") + "// more\n";
  project.write("inline.cpp", edited);
  const ToolRun run = project.assay({"update", "--no-build", "-R", "Good"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("inline.cpp: error: not updated: the source was edited since"));
  EXPECT_EQ(project.read("inline.cpp"), edited);
}

/// A header of `tests` tests with awkward calls, each of which takes its values from a table.
std::string awkward_tests(unsigned seed, std::size_t tests, std::size_t calls,
                          std::string& tables) {
  std::mt19937 random(seed);  // NOLINT(cert-msc51-cpp)
  std::string text;
  for (std::size_t test = 0; test < tests; ++test) {
    const std::string name = fmt::format("case_{}_{}", seed, test);
    const detail::SampleSource sample([&](std::size_t count) { return random() % count; }, calls,
                                      fmt::format("TEST(Awkward, {0}) {{ values = {0};\n", name),
                                      "\n}\n");
    // Only the start of a file may have a byte-order mark.
    text += sample.text().substr(test == 0 ? 0 : sample.text().find("TEST"));
    tables += fmt::format("const std::string_view {}[] = {{", name);
    for (const detail::SampleCall& call : sample.calls) {
      tables += "{\"";
      for (const char byte : call.value) {
        tables += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
      }
      tables += fmt::format("\", {}}},", call.value.size());
    }
    tables += "};\n";
  }
  return text;
}

/// The first header has 200 tests, all of which update it at once.
Files awkward_project() {
  Files files;
  std::string main = R"(#include <assay/snapshot.hpp>
#define OUTER(...) do { __VA_ARGS__; } while (false)
const std::string_view* values;
template <class... Any> std::string next(const Any&...) { return std::string(*values++); }
)";
  for (unsigned seed = 0; seed < 7; ++seed) {
    const std::string name = fmt::format("with space é/{}.hpp", seed);
    files[name] = seed == 0 ? awkward_tests(seed, 200, 1, main) : awkward_tests(seed, 1, 25, main);
    main += fmt::format("#include \"{}\"\n", name);
  }
  files["main.cpp"] = main;
  files["CMakeLists.txt"] =
      "assay_add_unit_tests(awkward SOURCES main.cpp)\n"
      "target_compile_options(awkward PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion "
      "-Werror)\n";
  return files;
}

class AwkwardSources : public testing::TestWithParam<const char*> {};

TEST_P(AwkwardSources, PassAfterOneUpdateAndAfterClangFormat) {
  const bool is_clang = std::string_view(GetParam()).starts_with("clang");
  const bool is_own = is_clang == (toolchain().compiler.find("clang") != std::string::npos);
  if (!is_own && !toolchain().flags.empty())
    GTEST_SKIP() << "the build's flags tie it to its compiler";
  const Files files = awkward_project();
  SampleProject project(
      files, is_own ? Arguments() : Arguments{fmt::format("-DCMAKE_CXX_COMPILER={}", GetParam())});

  EXPECT_THAT(project.assay({"update", "-j", "8"}).checked().out, HasSubstr("350 changes written"));
  EXPECT_THAT(project.assay({"update"}).checked().out, HasSubstr("\n0 changes written"));

  Arguments format = {"clang-format-16", "-i", "--style=Google"};
  for (const auto& [name, text] : files) {
    if (name.ends_with(".hpp")) format.push_back(project.source(name));
  }
  run_tool(format).checked();
  project.assay({"run"}).checked();
}

INSTANTIATE_TEST_SUITE_P(, AwkwardSources, testing::Values("g++", "clang++-16"),
                         [](const auto& compiler) {
                           return compiler.index == 0 ? "Gcc" : "Clang";
                         });

TEST(InlineSnapshots, ASourceThatIsReadAsLatin1GetsALiteralThatPasses) {
  SampleProject project = snapshot_sample();
  project.assay({"update", "--suite", "spared", "-R", "Latin"}).checked();
  project.assay({"run", "--suite", "spared", "-R", "Latin"}).checked();
}

}  // namespace
}  // namespace assay::samples
