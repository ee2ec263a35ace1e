#include "suites.hpp"

namespace assay::samples {
namespace {

TEST(GoogleTestSamples, GetTheVerdictsThatTheyGetAlone) {
  SampleProject project = SampleProject::shared({{"CMakeLists.txt", R"(
    find_package(GTest REQUIRED)
    set(folder /usr/src/googletest/googletest/samples)
    add_library(code ${folder}/sample1.cc ${folder}/sample2.cc ${folder}/sample4.cc)
    foreach(n RANGE 1 10)
      add_executable(sample${n} ${folder}/sample${n}_unittest.cc)
      target_link_libraries(sample${n} code GTest::gtest_main)
      assay_discover_tests(sample${n} TEST_PREFIX sample${n}/)
    endforeach())"}});
  Arguments programs;
  for (int n = 1; n <= 10; ++n) programs.push_back("sample" + std::to_string(n));
  Verdicts verdicts = expect_verdicts_as_alone(project, programs);
  EXPECT_GE(verdicts.size(), 50U);
  std::erase_if(verdicts, [](const auto& one) { return one.second == Status::passed; });
  // Its main returns 0 all the same.
  Verdicts failing = {{"sample9/CustomOutputTest.Fails", Status::failed}};
  if (toolchain().flags.find("-fsanitize=address") != std::string::npos) {
    failing["sample10/ListenersTest.LeaksWater"] = Status::failed;
  }
  EXPECT_EQ(verdicts, failing);
}

}  // namespace
}  // namespace assay::samples
