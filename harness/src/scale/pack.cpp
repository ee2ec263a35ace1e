#include "pack.hpp"

#include <algorithm>
#include <array>

#include "../run/round.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "inputs.hpp"
#include "relocation.hpp"

namespace assay::detail {

ArchiveName parse_archive_name(const std::string& file) {
  const std::string name = os::file_name(file);
  const std::array<std::pair<std::string_view, const char*>, 5> compressions = {
      {{".tar", ""}, {".tar.gz", "z"}, {".tgz", "z"}, {".tar.xz", "J"}, {".tar.zst", "--zstd"}}};
  for (const auto& [ending, flag] : compressions) {
    const std::string stem = name.substr(0, name.size() - std::min(name.size(), ending.size()));
    if (name.ends_with(ending) && stem.find_first_not_of('.') != std::string::npos)
      return {stem, flag};
  }
  throw error("{} is no name for a pack; end it in .tar.gz, .tgz, .tar.xz, .tar.zst or .tar", file);
}

void archive_pack(const Project& project, const std::string& folder, const std::string& file) {
  const std::string compression = parse_archive_name(file).compression;
  const bool is_option = compression.starts_with('-');
  std::vector<std::string> words = {project.cmake, "-E", "tar",
                                    is_option ? "cf" : "cf" + compression, file};
  if (is_option) words.push_back(compression);
  words.insert(words.end(), {"--", os::file_name(folder)});
  // In an ASCII locale the archiver refuses other names.
  const os::Captured tar = os::run_capturing(
      {.arguments = words, .environment = {"LC_ALL=C.UTF-8"}, .folder = os::parent_path(folder)});
  if (!tar.status.succeeded()) throw error("cannot write the pack: {}", trim(tar.output));
}

void settle_pack(const std::string& folder) {
  if (folder.find_first_of(":;") != std::string::npos) {
    throw error(
        "the pack is in {}, but libraries cannot be found in a path with \":\" or \";\"; move it",
        folder);
  }
  const std::string records = os::read_file(folder + "/records");
  for (const auto& [place, text] : from_binary<RecordFiles>(records)) {
    const std::string settled = replace_all(text, pack_mark, folder);
    if (os::read_file_if_present(folder + place) != settled)
      os::publish_file(folder + place, settled);
  }
}

void restore_source_paths(RunReport& report, const Project& project) {
  const std::string original = value_of(project.records, "original_source_dir");
  if (original.empty()) return;
  const auto restore = [&](std::string& path) {
    if (is_within(path, project.source_dir)) path.replace(0, project.source_dir.size(), original);
  };
  const std::string harness = shell_command(rerun_command(project));
  const std::string script = shell_command({os::parent_path(project.build_dir) + "/assay", "run"});
  for (Outcome& test : report.tests) {
    for_each_within(test, [&](Outcome& outcome) {
      restore(outcome.file);
      for (Failure& failure : outcome.failures) restore(failure.file);
      outcome.rerun = replace_all(outcome.rerun, harness, script);
    });
  }
}

}  // namespace assay::detail
