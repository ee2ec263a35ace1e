// The tests of other frameworks get the same pool, retries, shards and reports.
#include <assay/test.hpp>

#include "sample.hpp"

namespace assay::samples {
namespace {

void expect_the_same_service(const Arguments& options) {
  SampleProject project = SampleProject::shared(files_in("integration/ctest/frameworks"), options);
  const std::string folder = assay::temp_dir();
  const Context context = {.env = {"TRIED=" + folder + "/tried"}};
  Arguments merge = {"merge", "--json", "--junit", folder + "/junit.xml"};
  for (const std::string part : {"1", "2"}) {
    merge.push_back(folder + "/" + part);
    os::publish_file(
        merge.back(),
        project.assay({"run", "--json", "--retries", "1", "--shard", part + "/2"}, context).out);
  }
  const ToolRun merged = project.assay(merge);
  EXPECT_EQ(verdicts_of(merged), (Verdicts{{"own", Status::passed},
                                           {"passes", Status::passed},
                                           {"fails", Status::failed},
                                           {"fails_once", Status::flaky},
                                           {"vanishes", Status::failed}}))
      << merged;
  EXPECT_THAT(os::read_file(folder + "/junit.xml"), HasSubstr("1 == 2"));
  project.ctest({}, context);
  EXPECT_EQ(project.outcome("vanishes").status, Status::failed);
}

TEST(Frameworks, Doctest) { expect_the_same_service({"-DFRAMEWORK=doctest"}); }
TEST(Frameworks, BoostTest) { expect_the_same_service({"-DFRAMEWORK=boost"}); }
TEST(Frameworks, Catch2) { expect_the_same_service({"-DFRAMEWORK=catch"}); }

TEST(Frameworks, Catch2FromConda) {
  const std::string prefix = os::get_variable("CATCH2_3_PREFIX").value_or("");
  if (prefix.empty() || !os::exists(prefix)) GTEST_SKIP() << "`./dev matrix newest` installs it";
  expect_the_same_service({"-DFRAMEWORK=catch", "-DCatch2_DIR=" + prefix + "/lib/cmake/Catch2"});
}

}  // namespace
}  // namespace assay::samples
