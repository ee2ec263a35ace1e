// The public names and keywords, all in one project, as a user would write them.
#include <gmock/gmock.h>

#include "assay/base/text.hpp"
#include "sample_project.hpp"

namespace assay::samples {
namespace {

/// `source` with only the long macros, and with Assay's names unqualified.
std::string prefixed(std::string source) {
  for (const std::string macro :
       {"TEST_EACH", "TEST_PROPERTY", "EXPECT_SNAPSHOT", "ASSERT_SNAPSHOT", "EXPECT_IS_",
        "ASSERT_IS_", "EXPECT_CLOSE", "ASSERT_CLOSE"}) {
    source = detail::replace_all(source, macro, "ASSAY_" + macro);
  }
  source = detail::replace_all(source, "assay::", "");
  source = detail::replace_all(source, "struct Arbitrary", "struct assay::Arbitrary");
  source = detail::replace_all(source, "using namespace", "using namespace assay; using namespace");
  return "#define ASSAY_NO_SHORT_MACROS\n" + source + R"(
    int TEST_EACH(), TEST_PROPERTY(), TEST_PROPERTY_F(), EXPECT_SNAPSHOT(), ASSERT_SNAPSHOT(),
        EXPECT_SNAPSHOT_FILE(), ASSERT_SNAPSHOT_FILE(), EXPECT_IS_OK(), ASSERT_IS_OK(),
        EXPECT_IS_ERR(), ASSERT_IS_ERR(), EXPECT_CLOSE(), ASSERT_CLOSE();
  )";
}

SampleProject whole_interface() {
  Files files = files_in("integration/interface/sample");
  files["prefixed.cpp"] = prefixed(files.at("cli_test.cpp"));
  return SampleProject::shared(files);
}

TEST(Interface, EveryNameWorksBesideAllTheOthers) {
  SampleProject project = whole_interface();
  project.build("assay-update-snapshots").checked();
  EXPECT_EQ(project.read("snapshots/cli_tests/report-renders-1.snap"), "*");
  EXPECT_EQ(project.read("snapshots/cli_tests/report-renders/page.html"), "<p>");
  EXPECT_EQ(project.read("kept/texts/codec/codec-keeps-1.snap"), "kept");
  project.ctest({"--output-on-failure"}).checked();
  for (const char* target : {"assay-review-snapshots", "assay-prune-snapshots", "assay-check"}) {
    project.build(target).checked();
  }
}

TEST(Interface, CompilesWithNoShortMacrosAndAUsingDirective) {
  const ToolRun build = whole_interface().build("prefixed");
  EXPECT_EQ(build.status, 0) << build;
}

TEST(Interface, AReportThatIsDroppedIsAWarning) {
  EXPECT_THAT(whole_interface().build("dropped").text(), testing::HasSubstr("nodiscard"));
}

}  // namespace
}  // namespace assay::samples
