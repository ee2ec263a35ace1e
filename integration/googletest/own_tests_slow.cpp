#include "suites.hpp"

namespace assay::samples {
namespace {

// These use GoogleTest's internals, so they are built with the GoogleTest that they come with.
TEST(GoogleTestsOwnTests, GetTheVerdictsThatTheyGetAlone) {
  SampleProject project = SampleProject::shared({{"CMakeLists.txt", R"(
    set(top /usr/src/googletest)
    add_subdirectory(${top} googletest EXCLUDE_FROM_ALL)
    function(add_suite name folder main)
      add_executable(${name} ${top}/${folder}/test/${name}.cc)
      target_include_directories(${name} PRIVATE ${top}/${folder})
      target_link_libraries(${name} ${main})
      assay_discover_tests(${name} TEST_PREFIX ${name}/)
    endfunction()
    add_suite(gmock-actions_test googlemock gmock_main)
    add_suite(googletest-death-test-test googletest gtest_main)
    add_suite(gtest_unittest googletest gtest_main))"}});
  const Verdicts verdicts = expect_verdicts_as_alone(
      project, {"gmock-actions_test", "googletest-death-test-test", "gtest_unittest"});
  EXPECT_GE(verdicts.size(), 500U);
}

}  // namespace
}  // namespace assay::samples
