// How a test executable starts: by hand, as CTest's supervisor, or as a supervisor's test.
#include <algorithm>
#include <span>

#include "assay/outcome/archive.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/supervisor/gtest_flags.hpp"
#include "assay/supervisor/launch.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/sanitizer_reports.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/files.hpp"
#include "assay/system/inheritance.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/start_watch.hpp"
#include "running.hpp"
#include "start.hpp"

namespace assay::detail {
namespace {

constexpr std::string_view test_flag = "--assay_test=";
constexpr std::string_view filter_flag = "--gtest_filter=";
constexpr std::string_view death_test_flag = "--gtest_internal_run_death_test=";
/// The one variable that differs among the tests of a warm parent.
constexpr std::string_view outcome_entry = "ASSAY_OUTCOME_FILE=";

/// Never destroyed: the program keeps pointers into it.
struct MainArguments {
  /// Under a debugger: the test to run in this very process.
  std::string debugged_test;
  /// Whether the command line lacks the flags that choose the test.
  bool need_flags = false;
  std::vector<std::string> words;
  std::vector<char*> pointers;

  char** point_at_words(int& argc) {
    pointers.clear();
    for (std::string& word : words) pointers.push_back(word.data());
    argc = static_cast<int>(words.size());
    pointers.push_back(nullptr);
    return pointers.data();
  }
};
MainArguments& main_arguments() {
  static auto* const instance = new MainArguments();
  return *instance;
}

/// The last entry of a list that ends in a null. It needs no library to be initialised.
std::string_view value_in(char** entries, std::string_view start) {
  std::string_view value;
  for (; *entries != nullptr; ++entries) {
    const std::string_view entry = *entries;
    if (entry.starts_with(start)) value = entry.substr(start.size());
  }
  return value;
}

/// With ASSAY_OUTCOME_FILE set, a filter that is one test's name asks for that test's outcome.
std::string test_named_by_filter(char** argv) {
  const std::string filter(value_in(argv, filter_flag));
  if (filter.empty() || filter.find_first_of("*?:-") != std::string::npos) return {};
  // GoogleTest itself gives such a filter to the process that it starts for a death test.
  if (!value_in(argv, death_test_flag).empty()) return {};
  return requested_outcome_file().empty() ? "" : filter;
}

char** arguments_from_system(int& argc) {
  static auto* const own = new MainArguments{.words = os::own_command_line()};
  if (own->words.empty()) own->words = {os::own_executable()};
  return own->point_at_words(argc);
}

/// `flags` come ahead of the user's, which win.
char** arguments_with(std::vector<std::string> flags, int& argc, char** argv) {
  MainArguments& made = main_arguments();
  // A death test starts the executable again by this name, perhaps from another folder.
  flags.insert(flags.begin(), os::is_absolute(argv[0]) ? argv[0] : os::own_executable());
  // Only now, since `argv` may be an earlier result.
  made.words = std::move(flags);
  made.words.insert(made.words.end(), running().arguments->begin(), running().arguments->end());
  return made.point_at_words(argc);
}

std::vector<std::string> debugged_flags() {
  std::vector<std::string> flags = gtest_flags({.test = main_arguments().debugged_test});
  flags.emplace_back("--gtest_also_run_disabled_tests");
  return flags;
}

/// Shared libraries have been initialised. They may hold tests that have looked at TMPDIR, or be a
/// GoogleTest that has read a variable which the test must not see.
bool may_fork_for_test(bool has_tests) {
  const auto is_set = [](const std::string& variable) {
    return os::get_variable(variable.c_str()).has_value();
  };
  const bool is_harmless =
      os::under_valgrind() ? os::can_fork() && os::fork_loses_nothing() : os::harm_seen().empty();
  return is_harmless && !has_tests && forks_can_report() &&
         std::ranges::none_of(suite_environment({}), is_set);
}

/// In the framework's run. If not, it has told the supervisor why.
bool may_become_parent(const std::string& watched) {
  const std::string harm = os::harm_seen();
  const std::string obstacle =
      harm.empty() ? running().framework->obstacle_to_forks() : watched + harm;
  if (!obstacle.empty()) Link::current()->decline_warm_parent(obstacle);
  return obstacle.empty();
}

/// Nothing of the program's may have run, since nothing has watched it. Returns in each fork, with
/// its test's flags in `argv`, or else in this process.
void become_parent_before_initialisers(Link& link, char** argv, bool has_program_run) {
  if (argv == nullptr || has_program_run || !os::can_fork_at_start()) {
    return link.decline_warm_parent(
        "under an emulator, only a program that loads no library but the GNU runtime starts warm");
  }
  static auto* const flags = new std::vector<std::string>(gtest_flags(link.request()));
  char** place = argv;
  while (*place != nullptr && *place != flags->front()) ++place;
  link.become_warm_parent([&] {
    *flags = gtest_flags(link.request());
    for (std::size_t i = 0; i < flags->size() && place[i] != nullptr; ++i)
      place[i] = (*flags)[i].data();
    os::change_environment(gtest_variables(link.request(), true));
  });
}

/// A main may fork, and leave the tests to its child.
Link& link_of_run() {
  Link& link = *Link::current();
  static bool has_run = false;
  if (!std::exchange(has_run, true) && !link.is_the_tests_process()) {
    link.take_over_from(os::parent_id());
  }
  return link;
}

}  // namespace

void before_libraries(char** argv, char** environment) {
  const std::string_view link = value_in(environment, "ASSAY_SUPERVISOR=");
  if (link.find(' ') != std::string_view::npos) {
    os::start_watching(outcome_entry, os::Harmless::memory, environment);
  } else if (link.empty() && !value_in(argv, test_flag).empty()) {
    os::start_watching({}, os::Harmless::memory_and_clocks, environment);
  } else if (!link.empty()) {
    os::watch_variables(environment);
  }
}

void before_initialisers(int argc, char** argv, bool has_tests) {
  os::stop_watching();
  Link::attach_if_supervised();
  if (Link* link = Link::current(); link && link->wants_warm_parent(WarmPoint::before_initialisers))
    become_parent_before_initialisers(*link, argv, has_tests);
  if (argv == nullptr) argv = arguments_from_system(argc);
  std::erase_if(running().arguments.emplace(argv + 1, argv + argc),
                [](std::string_view argument) { return argument.starts_with("--assay_"); });
  listen_to_sanitizers();
  if (!value_in(argv, death_test_flag).empty()) leave_reports_to_death_test();
  if (const Link* link = Link::current()) {
    if (!link->request().pieces.empty()) running().errand = Errand::on_the_way;
    main_arguments().need_flags = link->request().warm_point != WarmPoint::none;
    if (main_arguments().need_flags) os::start_watching(outcome_entry);
    return;
  }

  std::string test(value_in(argv, test_flag));
  if (test.empty()) test = test_named_by_filter(argv);
  if (test.empty()) return;
  std::string suite_file(value_in(argv, "--assay_suite="));
  if (suite_file.empty()) suite_file = os::own_executable() + ".assay";
  const std::string copies(value_in(argv, copies_flag));
  if (copies.empty() && os::under_debugger()) {
    set_suite_file(suite_file);
    os::change_environment(suite_environment({}));
    main_arguments().debugged_test = test;
    if (os::can_fork()) return;
    arguments_with(debugged_flags(), argc, argv);
    os::become(main_arguments().words);
  }
  const std::string name(value_in(argv, "--assay_name="));
  supervise_for_ctest(suite_file,
                      {.request = {.test = test}, .place = {name.empty() ? test : name}},
                      may_fork_for_test(has_tests), copies);
  main_arguments().need_flags = true;
}

char** before_main(int& argc, char** argv, const void* main) {
  Link* const link = Link::current();
  if (!main_arguments().debugged_test.empty()) return arguments_with(debugged_flags(), argc, argv);
  if (link == nullptr || !main_arguments().need_flags) return argv;

  const auto choose_test = [&] { argv = arguments_with(gtest_flags(link->request()), argc, argv); };
  choose_test();
  const WarmPoint point = link->request().warm_point;
  if (point == WarmPoint::none) return argv;
  Framework& framework = *running().framework;
  // Initialising it runs the generators of parameterised tests, which must be watched too.
  std::vector<char*> spare = main_arguments().pointers;
  std::string obstacle =
      framework.prepare_for_forks(argc, point != WarmPoint::before_main ? spare.data() : nullptr);
  if (const std::string harm = os::harm_seen(); !harm.empty())
    obstacle = "its initialisers " + harm;
  if (!obstacle.empty()) {
    link->decline_warm_parent(obstacle);
  } else if (point == WarmPoint::before_main) {
    link->become_warm_parent([&] {
      framework.prepare_for_fork(link->request().test, {});
      choose_test();
    });
  } else if (os::is_in_executable(main)) {
    // A project may have changed its copy of GoogleTest's main. No watch of a shared library's
    // could be ended in time, before GoogleTest itself reads the clock.
    os::start_watching(outcome_entry, os::Harmless::memory_and_printing);
  }
  return argv;
}

bool awaits_tests() {
  os::stop_watching();
  return Link::current()->wants_warm_parent(WarmPoint::before_tests);
}

bool become_parent_of_tests() {
  Link& link = *Link::current();
  if (!awaits_tests() || !may_become_parent("its main does ")) return false;
  os::flush_streams();
  link.become_warm_parent([&] {
    running().framework->prepare_for_fork(link.request().test, gtest_flags(link.request()).front());
  });
  if (running().withholds_snapshots) link.write(Event::withheld);
  return true;
}

void before_immediate_exit() { os::announce_immediate_exit(); }

const std::string* requested_test() {
  const Link* const link = Link::current();
  return link != nullptr ? &link->request().test : nullptr;
}

void report_listing(Listing listing) {
  listing.variables = os::variables_read();
  link_of_run().write(Event::listing, to_binary(listing));
}

void report_slowness(const std::string& reason) {
  if (running().pieces.empty()) tell_supervisor(Event::slow, reason);
}

void begin_run() {
  Link& link = link_of_run();
  if (!os::can_fork()) os::unset_variable("GTEST_FILTER");
  link.write(Event::running);
  // An update must tell a test that only has snapshots to mend from one that also fails in main or
  // at exit, as with a leak. Both would end with status 1.
  running().withholds_snapshots = os::get_variable(updating_variable).has_value();
  if (running().withholds_snapshots) link.write(Event::withheld);
}

void begin_shared_set_up() { watch_for_table(os::Harmless::memory); }
void end_shared_set_up() { os::stop_watching(); }

void watch_for_table(os::Harmless harmless) {
  const Link* const link = Link::current();
  if (link != nullptr && link->wants_warm_parent(WarmPoint::after_table)) {
    os::start_watching(outcome_entry, harmless);
  }
}

bool become_parent_of_rows() {
  Link& link = *Link::current();
  if (!link.wants_warm_parent(WarmPoint::after_table) ||
      !may_become_parent("its table and environments ")) {
    return false;
  }
  link.become_warm_parent();
  if (running().withholds_snapshots) link.write(Event::withheld);
  return true;
}

int run_as_test_of_file(const Suite& suite, Place test,
                        FunctionRef<void(const std::string&)> body) {
  Link::attach_if_supervised();
  // This is Assay's own program, so there is nothing to watch.
  if (Link* link = Link::current(); link && link->wants_warm_parent(WarmPoint::before_main)) {
    link->become_warm_parent();
    test = {link->request().test, link->request().source};
  }
  return run_as_test(suite, test.name, [&] { body(test.file); });
}

}  // namespace assay::detail
