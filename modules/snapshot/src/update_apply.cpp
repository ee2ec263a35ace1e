// Writing the changes of a plan. Each file is synced to the disk before it takes the old one's
// place, so several are written at once: the disk then commits them together.
#include <algorithm>
#include <atomic>
#include <future>
#include <map>

#include "assay/base/error.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/snapshot/update.hpp"
#include "assay/system/files.hpp"
#include "source_update.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t most_writers = 32;

using Changes = std::vector<const Change*>;

/// One file's changes, and what came of them.
struct FileWork {
  Changes changes;
  Changes written;
  std::string refusal;
};

void add_git_attributes(const Suite& suite) {
  const bool among_sources = keeps_snapshots_among_sources(suite);
  const std::string file =
      (among_sources ? snapshot_folder(suite) : suite.snapshot_dir) + "/.gitattributes";
  if (os::exists(file)) return;
  std::string text =
      "# Snapshots are compared byte for byte, so git must not convert their line ends.\n";
  text += among_sources ? "*.snap -text\n*-*/* -text\n" : "* -text\n";
  os::write_atomically(file, text);
}

Changes apply_to_file(const Change& change) {
  const std::optional<std::string> present = os::read_file_if_present(change.path);
  if (present == change.value) return {};
  if (present != change.previous) throw changed_since_run();
  if (change.kind == Change::Kind::file) add_git_attributes(*change.suite);
  os::write_atomically(change.path, change.value);
  return {&change};
}

Changes apply_to_source(const Changes& changes) {
  SourceOnDisk source(changes.front()->path);
  std::vector<LiteralEdit> edits;
  Changes edited;
  for (const Change* change : changes) {
    if (std::optional<LiteralEdit> edit = source.edit_for(*change)) {
      edits.push_back(std::move(*edit));
      edited.push_back(change);
    }
  }
  if (!edits.empty()) source.write(edits, *changes.front());
  return edited;
}

void apply_to(FileWork& file) {
  const Change& first = *file.changes.front();
  try {
    file.written = first.kind == Change::Kind::in_source ? apply_to_source(file.changes)
                                                         : apply_to_file(first);
  } catch (const Error& problem) {
    file.refusal = refusal(first.path, 0, problem.what());
  }
}

void apply_in_package(const std::string& package, const std::vector<FileWork*>& files) {
  // A write replaces the file, so the lock is on what stays: the package's folder.
  const os::FileLock lock(package);
  std::atomic<std::size_t> taken = 0;
  const auto take_files = [&] {
    for (std::size_t next = taken++; next < files.size(); next = taken++) apply_to(*files[next]);
  };
  std::vector<std::future<void>> writers(std::min(files.size(), most_writers) - 1);
  for (std::future<void>& writer : writers) writer = std::async(take_files);
  take_files();
  for (std::future<void>& writer : writers) writer.get();
}

}  // namespace

AppliedChanges apply_changes(const std::vector<Change>& changes) {
  std::map<std::string_view, FileWork> files;
  for (const Change& change : changes) files[change.path].changes.push_back(&change);
  std::map<std::string, std::vector<FileWork*>> packages;
  for (auto& [path, file] : files)
    packages[file.changes.front()->suite->package_dir].push_back(&file);

  AppliedChanges applied;
  for (const auto& [package, own_files] : packages) {
    try {
      apply_in_package(package, own_files);
    } catch (const Error& problem) {
      applied.refusals.push_back(refusal(package, 0, problem.what()));
    }
  }
  for (const auto& [path, file] : files) {
    applied.written.insert(applied.written.end(), file.written.begin(), file.written.end());
    if (!file.refusal.empty()) applied.refusals.push_back(file.refusal);
  }
  return applied;
}

}  // namespace assay::detail
