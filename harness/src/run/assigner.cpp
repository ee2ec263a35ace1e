#include "assigner.hpp"

#include <algorithm>

#include "../project/cmake_text.hpp"
#include "../project/ctest_properties.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/seed.hpp"
#include "assay/system/command_line.hpp"
#include "assay/system/files.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process_tree.hpp"
#include "fixtures.hpp"
#include "selection.hpp"

namespace assay::detail {
namespace {

/// --wrapper is one piece of shell, and the tests run in another folder than it was typed in.
std::vector<std::string> wrapper_command(const std::string& wrapper) {
  // Under `ctest -T memcheck`, an executable's tests are this process's jobs' to start.
  if (wrapper.empty()) return os::valgrind_prefix();
  if (os::is_windows) return os::split_command_line(wrapper);
  const std::string_view program = split(wrapper, ' ').front();
  const bool is_relative = program.find('/') != std::string_view::npos &&
                           program.find_first_of("/'\"~$") == program.find('/') &&
                           !program.starts_with('/');
  const std::string folder = is_relative ? shell_quote(os::current_folder()) + "/" : "";
  return {"/bin/sh", "-c", fmt::format("exec {}{} \"$@\"", folder, wrapper), "sh"};
}

}  // namespace

Assigner::Assigner(RunContext& context, std::uint64_t seed)
    : context_(context),
      common_{.request = {.seed = seed},
              .wrapper = wrapper_command(context.options.wrapper),
              .rerun = context.options.rerun.empty() ? rerun_command(context.project)
                                                     : context.options.rerun} {
  if (const auto seconds = context.options.timeout_seconds) {
    common_.limit_ms = as_time_limit(std::chrono::duration<double>(*seconds)).count();
  }
}

void Assigner::start_afresh(const ListedSuite& listed, const std::string& reason) {
  if (!context_.fresh.insert(&listed).second) return;
  context_.observer.notice(fmt::format("{} starts afresh for each test, which is slower: {}",
                                       listed.suite.target, reason));
}

void Assigner::note_slowness(const ListedSuite& listed, const std::string& reason) {
  if (!context_.options.verbose || !slow_.insert({&listed, reason}).second) return;
  context_.observer.notice(
      fmt::format("{} does without a short cut: {}", listed.suite.target, reason));
}

WarmPoint Assigner::warm_point(const ListedSuite& listed, const TestCase& test) {
  const Suite& suite = listed.suite;
  if (suite.fresh_start || context_.options.fresh || !common_.wrapper.empty())
    return WarmPoint::none;
  if (suite.source == Suite::Source::transcripts) return WarmPoint::before_main;
  if (!test.command.empty()) return WarmPoint::none;
  if (context_.fresh.contains(&listed)) return WarmPoint::none;
  // GoogleTest reads its flags once, before the later point.
  const bool has_own_flags = !suite.extra_args.empty() || !suite.value("xml_output_dir").empty();
  return listed.stock_main && !has_own_flags ? WarmPoint::before_tests : WarmPoint::before_main;
}

Assignment Assigner::assignment_for(std::size_t index) {
  const auto& [listed, test] = context_.tests[index];
  Assignment assignment = common_;
  assignment.request.test = test->own_name;
  // A fixture runs whole, whatever is selected.
  if (!is_fixture(context_.tests[index])) {
    assignment.request.levels = levels_below(test->name, context_.levels);
    assignment.interleaving = context_.options.interleaving;
    if (assignment.interleaving) assignment.interleaving->is_property = test->is_property;
  }
  assignment.request.warm_point = warm_point(*listed, *test);
  if (!context_.options.seed && !listed->suite.environment.empty()) {
    assignment.request.seed =
        given_seed(listed->suite.variable("ASSAY_SEED")).value_or(common_.request.seed);
  }
  if (const std::size_t copy = context_.copy_number(index);
      copy > 0 && !context_.options.seed && !given_seed(listed->suite.variable("ASSAY_SEED")))
    assignment.request.seed += copy;
  assignment.place = {test->name, test->file, test->line};
  if (is_foreign(listed->suite)) {
    assignment.request.levels.clear();
    return assignment;
  }
  assignment.command = test->command;
  for (const Record& property : test->properties) {
    if (!is_for_scheduler(property) && !bears_on_start(property))
      assignment.properties.push_back(property);
  }
  // As under CTest, whose default ends a test that has no TIMEOUT, if Assay's own has not.
  const auto seconds = context_.default_timeout_seconds;
  if (seconds && !assignment.limit_ms && !listed->suite.timeout &&
      value_of(test->properties, "TIMEOUT").empty()) {
    const auto limit = as_time_limit(std::chrono::duration<double>(*seconds));
    if (!listed->suite.has_default_timeout || limit < default_time_limit)
      assignment.limit_ms = limit.count();
  }
  return assignment;
}

const Suite& Assigner::suite_for(std::size_t index, const std::vector<std::string>& variables) {
  const auto& [listed, test] = context_.tests[index];
  std::vector<Record> changes;
  std::ranges::copy_if(test->properties, std::back_inserter(changes), bears_on_start);
  for (const std::string& entry : variables)
    changes.push_back({"ENVIRONMENT", cmake_list({entry})});
  if (changes.empty()) return listed->suite;
  const std::string file = variant_file(listed->suite, changes);
  const auto known = variants_.find(file);
  return (known != variants_.end() ? known : variants_.emplace(file, load_suite(file)).first)
      ->second;
}

std::vector<std::string> rerun_command(const Project& project) {
  const std::string own = os::own_executable();
  const bool is_on_path = os::real_path(os::find_on_path("assay").value_or("/")) == own;
  std::vector<std::string> command = {is_on_path ? "assay" : own, "run", "-B", project.build_dir};
  if (project.is_multi_config) command.insert(command.end(), {"-C", project.configuration});
  if (!project.preset.name.empty())
    command.insert(command.end(), {"--preset", project.preset.name});
  return command;
}

}  // namespace assay::detail
