// assay pack: writes the archive that runs the tests on another machine.
#include "../scale/pack.hpp"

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

ExitCode write_pack(PackCall call) {
  const std::string name = parse_archive_name(call.file).stem;
  const std::string file = os::real_path(call.file);
  if (os::exists(file) && !os::is_regular_file(file))
    throw error("cannot write {}: not a regular file", call.file);
  call.project.with_foreign_tests = true;
  const Project project = open_project(call.project, call.filters);
  if (project.is_pack()) throw Error("this is a pack already; copy its archive");
  const PackContents contents = contents_for(project, select_some_tests(project, call.filters));

  // The archive is made beside its place and renamed, so that one which is there stays whole.
  os::make_folders(os::parent_path(file));
  const os::TemporaryFolder beside(os::parent_path(file));
  const os::TemporaryFolder stage(os::temporary_root());
  const std::string made = beside.path() + "/" + os::file_name(call.file);
  stage_pack(project, contents, stage.path() + "/" + name);
  archive_pack(project, stage.path() + "/" + name, made);
  os::rename_entry(made, file);

  Console(false).write(
      fmt::format("Packed {} in {} ({:.1f} MB). To run them:\n  tar xf {} && {} run\n",
                  counted(contents.test_count, "test"), call.file,
                  static_cast<double>(os::stamp_of(file).value_or(os::FileStamp{}).size) / 1e6,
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
