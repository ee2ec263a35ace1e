// assay::run from a main that knows nothing of GoogleTest.
#include <assay/trial/trial.hpp>
#include <cstdio>
#include <stdexcept>
#include <thread>

int main() {
  const assay::Report report =
      assay::run({assay::test("passes", [] {}),
                  assay::test("throws", [] { throw std::runtime_error("thrown"); }),
                  assay::test("is late", [] {
                    std::this_thread::sleep_for(std::chrono::milliseconds(400));
                  })});
  std::printf("%d passed\n", report.passed);
  for (const auto& failure : report.failures) {
    std::printf("%s: %s\n", failure.name.c_str(), failure.message.c_str());
  }
  return assay::run(
             {assay::test("hangs", [] { std::this_thread::sleep_for(std::chrono::hours(1)); })})
      .passed;
}
