// Runs a property whole, in real processes, and gives back what it reported.
#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <assay/property.hpp>
#include <fstream>
#include <iterator>

#include "assay/supervisor/suite.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"

namespace engine_tests {

using namespace std::chrono_literals;
using assay::Choices;
using assay::detail::FailureKind;
using assay::detail::Outcome;
using assay::detail::Status;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
namespace os = assay::detail::os;

/// The first process's temp_dir(), which the test's later processes inherit.
inline std::string shared_folder() {
  const std::string name =
      std::string("FOLDER_OF_") + testing::UnitTest::GetInstance()->current_test_info()->name();
  if (!os::get_variable(name.c_str())) os::set_variable(name, assay::temp_dir());
  return *os::get_variable(name.c_str());
}

/// Numbers that the processes of a property leave for the test.
class Log {
 public:
  void add(std::int64_t number) const { std::ofstream(file_, std::ios::app) << number << '\n'; }
  std::vector<std::int64_t> all() const {
    std::ifstream in(file_);
    return {std::istream_iterator<std::int64_t>(in), {}};
  }

  void clear() const { os::remove_file(file_); }

 private:
  std::string file_ = shared_folder() + "/log";
};

class Engine : public testing::Test {
 protected:
  /// Runs a property as the test `name_`, whose regressions are kept in this test's folder.
  Outcome run(const std::function<void()>& property, std::chrono::milliseconds limit = 30s) {
    const auto body = [&] {
      auto& suite = const_cast<assay::detail::Suite&>(*assay::detail::current_suite());
      suite.package_dir = package_;
      suite.regression_dir = package_ + "/regressions";
      suite.module = "m";
      suite.cases = suite_cases_;
      property();
    };
    return assay::detail::isolate(body, {.name = name_, .limit = limit});
  }

  std::string file(const std::string& name = "some-name") const {
    return package_ + "/regressions/m/" + name;
  }
  static std::string message(const Outcome& outcome) { return outcome.failures.at(0).message; }
  static std::vector<std::string> input(const Outcome& outcome) {
    return outcome.property.value().input;
  }

  void SetUp() override { os::unset_variable("ASSAY_CASES"); }

  std::string name_ = "Some.Name";
  std::string package_ = shared_folder();
  std::int64_t suite_cases_ = 0;
  Log log_;
};

// PROPERTY((parameters), { body }, options...)
#define PROPERTY(parameters, body, ...)                                    \
  [&] {                                                                    \
    const auto function = [&] parameters body;                             \
    ASSAY_CHECK_PROPERTY_(function, parameters, #parameters, __VA_ARGS__); \
  }

inline int to_1000(Choices& c) { return c.integer(0, 1000); }

}  // namespace engine_tests
