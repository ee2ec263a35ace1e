#include "entry.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "adapter.hpp"
#include "assay/gtest/install.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/supervisor/launch.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/trial/framework.hpp"

namespace assay::detail {
namespace {

constexpr std::string_view test_flag = "--assay_test=";
constexpr std::string_view name_flag = "--assay_name=";
constexpr std::string_view suite_flag = "--assay_suite=";
constexpr std::string_view filter_flag = "--gtest_filter=";

/// Never destroyed: the program keeps pointers into it.
struct Start {
  /// Under a debugger: the test to run in this very process.
  std::string debugged_test;
  std::vector<std::string> arguments;
  std::vector<char*> argv;
  bool saw_all_tests_begin = false;
  bool saw_all_tests_end = false;
};
Start& start() {
  static auto* const instance = new Start();
  return *instance;
}

std::string flag_value(std::span<char*> arguments, std::string_view flag) {
  std::string value;
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) value = argument.substr(flag.size());
  }
  return value;
}

/// With ASSAY_OUTCOME_FILE set, a filter that is one test's name asks for that test's outcome.
std::string test_named_by_filter(std::span<char*> arguments) {
  const std::string filter = flag_value(arguments, filter_flag);
  if (filter.empty() || filter.find_first_of("*?:-") != std::string::npos) return {};
  // GoogleTest itself gives such a filter to the process that it starts for a death test.
  if (!flag_value(arguments, "--gtest_internal_run_death_test=").empty()) return {};
  return requested_outcome_file().empty() ? "" : filter;
}

std::vector<std::string> gtest_flags(const Request& request) {
  if (request.test.empty()) return {"--gtest_list_tests"};
  std::vector<std::string> flags = {std::string(filter_flag) + filter_for(request.test)};
  if (!request.xml_file.empty()) flags.push_back("--gtest_output=xml:" + request.xml_file);
  return flags;
}

/// An update must tell a test that only has snapshots to mend from one that also fails in main or
/// at exit, as with a leak. Both would end with status 1.
int withhold_for_update(int status) {
  Link* link = Link::current();
  if (status == 0 || link == nullptr || !link->is_the_tests_process() ||
      !link->request().omitted.empty() || !os::get_variable(updating_variable)) {
    return status;
  }
  link->write(Event::withheld);
  return 0;
}

}  // namespace

std::string filter_for(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return c == '-' || c == ':' || c == '*'; }, '?');
  return name;
}

void before_initialisers(int argc, char** argv) {
  Link::attach_if_supervised();
  start_listing();
  if (Link::current() != nullptr) return;

  const std::span arguments(argv, static_cast<std::size_t>(argc));
  std::string test = flag_value(arguments, test_flag);
  if (test.empty()) test = test_named_by_filter(arguments);
  if (test.empty()) return;
  std::string suite_file = flag_value(arguments, suite_flag);
  if (suite_file.empty()) suite_file = os::own_executable() + ".assay";
  if (os::under_debugger()) {
    set_suite_file(suite_file);
    os::change_environment(suite_environment({}));
    start().debugged_test = test;
    return;
  }
  const std::string name = flag_value(arguments, name_flag);
  // Shared libraries have been initialised. If they did what a fork would lose, hold tests that
  // may have looked at TMPDIR, or are a GoogleTest that has read a variable which the test must not
  // see, the test gets a whole new process.
  const auto is_set = [](const std::string& variable) {
    return os::get_variable(variable.c_str()).has_value();
  };
  const bool may_fork = os::thread_count() == 1 && !os::has_children() &&
                        std::ranges::none_of(suite_environment({}), is_set) &&
                        ::testing::UnitTest::GetInstance()->total_test_suite_count() == 0;
  supervise_for_ctest(suite_file,
                      {.request = {.test = test}, .place = {name.empty() ? test : name}}, may_fork);
}

char** before_main(int& argc, char** argv) {
  install_gtest();
  Link* link = Link::current();
  if (link == nullptr && start().debugged_test.empty()) return argv;

  std::vector<std::string>& arguments = start().arguments;
  if (link != nullptr) {
    link->become_warm_parent(WarmPoint::before_main);
    arguments = gtest_flags(link->request());
  } else {
    arguments = gtest_flags({.test = start().debugged_test});
    arguments.emplace_back("--gtest_also_run_disabled_tests");
  }
  expect_listing();
  // A death test starts the executable again by this name, perhaps from another folder.
  arguments.insert(arguments.begin(), argv[0][0] == '/' ? argv[0] : os::own_executable());
  for (const std::string_view argument : std::span(argv + 1, argv + argc)) {
    if (!argument.starts_with("--assay_")) arguments.emplace_back(argument);
  }
  for (std::string& argument : arguments) start().argv.push_back(argument.data());
  argc = static_cast<int>(arguments.size());
  start().argv.push_back(nullptr);
  return start().argv.data();
}

void before_all_tests() {
  Link* link = Link::current();
  if (link == nullptr) return;
  // A main may fork, and leave the tests to its child.
  if (!std::exchange(start().saw_all_tests_begin, true)) link->take_over_from(os::parent_id());
  // A parent that forks later on chooses among all the tests.
  if (link->request().warm_point < WarmPoint::before_tests) {
    hide_tests_other_than(link->request().test);
  }
}

int after_all_tests(int status) {
  show_hidden_tests();
  send_listing();
  start().saw_all_tests_end = true;
  return withhold_for_update(status);
}

void before_immediate_exit() { os::announce_immediate_exit(); }

int after_main(int status) {
  // A main in a shared library, such as gtest_main, runs the tests unseen.
  return status == 1 && !start().saw_all_tests_end ? withhold_for_update(status) : status;
}

}  // namespace assay::detail
