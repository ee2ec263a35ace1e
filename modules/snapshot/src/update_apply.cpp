#include <map>

#include "assay/base/error.hpp"
#include "assay/snapshot/update.hpp"
#include "assay/system/files.hpp"
#include "source_update.hpp"

namespace assay::detail {
namespace {

constexpr std::string_view git_attributes =
    "# Snapshots are compared byte for byte, so git must not convert their line ends.\n"
    "* -text\n";

void apply_to_file(const Change& change, AppliedChanges& applied) {
  const std::optional<std::string> present = os::read_file_if_present(change.path);
  if (present == change.value) return;
  if (present != change.previous) throw changed_since_run();
  const std::string attributes = change.suite->snapshot_dir + "/.gitattributes";
  if (change.kind == Change::Kind::file && !os::exists(attributes)) {
    os::write_atomically(attributes, git_attributes);
  }
  os::write_atomically(change.path, change.value);
  applied.written.push_back(&change);
}

void apply_to_source(const std::vector<const Change*>& changes, AppliedChanges& applied) {
  SourceOnDisk source(changes.front()->path);
  std::vector<LiteralEdit> edits;
  std::vector<const Change*> edited;
  for (const Change* change : changes) {
    if (std::optional<LiteralEdit> edit = source.edit_for(*change)) {
      edits.push_back(std::move(*edit));
      edited.push_back(change);
    }
  }
  if (edits.empty()) return;
  source.write(edits, *changes.front());
  applied.written.insert(applied.written.end(), edited.begin(), edited.end());
}

}  // namespace

AppliedChanges apply_changes(const std::vector<Change>& changes) {
  std::map<std::string_view, std::vector<const Change*>> by_file;
  for (const Change& change : changes) by_file[change.path].push_back(&change);

  AppliedChanges applied;
  applied.written.reserve(changes.size());
  for (const auto& entry : by_file) {
    const Change& first = *entry.second.front();
    try {
      // A write replaces the file, so the lock is on what stays: the package's folder.
      const os::FileLock lock(first.suite->package_dir);
      if (first.kind == Change::Kind::in_source) {
        apply_to_source(entry.second, applied);
      } else {
        apply_to_file(first, applied);
      }
    } catch (const Error& problem) {
      applied.refusals.push_back(refusal(first.path, 0, problem.what()));
    }
  }
  return applied;
}

}  // namespace assay::detail
