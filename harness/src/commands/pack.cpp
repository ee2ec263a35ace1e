#include "../scale/pack.hpp"

#include <algorithm>
#include <memory>

#include "../report/console.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail {
namespace {

struct PackCall {
  ProjectOptions project;
  Filters filters;
  std::string file = "tests.tar.gz";
};

void refuse_tests_that_need_ctest(const std::vector<SelectedTest>& tests) {
  constexpr std::size_t most_named = 10;
  std::vector<std::string> names;
  std::size_t count = 0;
  for (const SelectedTest& test : tests) {
    if (!can_be_packed(*test.suite) && ++count <= most_named) names.push_back(test.test->name);
  }
  if (count == 0) return;
  throw error(
      "a pack has no CTest, so it cannot run {}: {}{}\nLeave them out with -E or -L, and run them "
      "from the build; or declare a plain add_test with assay_add_program_test",
      counted(count, "test"), join(names, ", "), count > most_named ? ", ..." : "");
}

ExitCode write_pack(PackCall call) {
  const std::string name = parse_archive_name(call.file).stem;
  const std::string file = os::real_path(call.file);
  if (os::exists(file) && !os::is_regular_file(file))
    throw error("cannot write {}: not a regular file", call.file);
  call.project.with_foreign_tests = true;
  call.project.only_suite = call.filters.suite;
  const Project project = open_project(call.project);
  if (project.is_pack()) throw Error("this is a pack already; copy its archive");
  const std::vector<SelectedTest> tests = select_some_tests(project, call.filters);
  refuse_tests_that_need_ctest(tests);

  // The archive is made beside its place and renamed, so that one which is there stays whole.
  os::make_folders(os::parent_path(file));
  const os::TemporaryFolder beside(os::parent_path(file));
  const os::TemporaryFolder stage(os::temporary_root());
  const std::string made = beside.path() + "/" + os::file_name(call.file);
  const std::vector<const ListedSuite*> suites = suites_of(tests);
  stage_pack(project, suites, stage.path() + "/" + name);
  archive_pack(project, stage.path() + "/" + name, made);
  os::rename_entry(made, file);

  std::size_t count = 0;
  for (const ListedSuite* suite : suites) count += suite->tests.size();
  Console(false).write(fmt::format(
      "Packed {} in {} ({:.1f} MB). To run them:\n  tar xf {} && {} run\n", counted(count, "test"),
      call.file, static_cast<double>(os::stamp_of(file).value_or(os::FileStamp{}).size) / 1e6,
      shell_quote(call.file), shell_quote(name + "/assay")));
  return ExitCode::success;
}

}  // namespace

Subcommand pack_command() {
  const auto call = std::make_shared<PackCall>();
  std::vector<Option> options = {
      {"-o,--output", "FILE", "The archive to write (default: tests.tar.gz)", &call->file}};
  add_options(options, call->project);
  add_options(options, call->filters);
  return {.name = "pack",
          .summary = "Write an archive that runs the tests with no sources, compiler or CMake",
          .options = std::move(options),
          .examples = {"assay pack -B build -o tests.tar.gz",
                       "assay pack -B build -L unit -o unit.tar.zst"},
          .run = [call] { return write_pack(*call); }};
}

}  // namespace assay::detail
