#include "changed_lines.hpp"

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {
namespace {

os::Captured run_git(const std::string& folder, std::vector<std::string> words) {
  words.insert(words.begin(), {"git", "--literal-pathspecs"});
  return os::run_capturing({.arguments = std::move(words),
                            .environment = {"GIT_OPTIONAL_LOCKS=0", "GIT_DIFF_OPTS"},
                            .folder = folder,
                            .errors = os::Spawn::null});
}

std::string ask_git(const std::string& folder, const std::vector<std::string>& words) {
  os::Captured answer = run_git(folder, words);
  if (!answer.status.succeeded())
    throw error("`git {}` ended with {} in {}", shell_command(words), answer.status.describe(),
                folder);
  return std::move(answer.output);
}

/// From each "@@ -7,2 +9,3 @@".
std::set<int> added_lines(std::string_view diff) {
  std::set<int> added;
  for (const std::string_view line : lines(diff)) {
    if (!line.starts_with("@@ ")) continue;
    const std::vector<std::string_view> range = split(split(line, ' ').at(2).substr(1), ',');
    const std::uint64_t first = parse_unsigned(range[0]).value_or(0);
    const std::uint64_t count = range.size() > 1 ? parse_unsigned(range[1]).value_or(0) : 1;
    for (std::uint64_t i = 0; i < count; ++i) added.insert(static_cast<int>(first + i));
  }
  return added;
}

}  // namespace

std::string base_commit(const std::string& source_dir, const std::string& revision) {
  if (!run_git(source_dir, {"rev-parse", "--git-dir"}).status.succeeded())
    throw error("--diff needs a git repository that this user may read, and {} is in none",
                source_dir);
  const os::Captured named = run_git(
      source_dir, {"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  if (!named.status.succeeded()) throw error("--diff: git knows no commit '{}'", revision);
  const std::string commit(trim(named.output));
  // A shallow clone may lack the common ancestor.
  const os::Captured common = run_git(source_dir, {"merge-base", commit, "HEAD"});
  return common.status.succeeded() ? std::string(trim(common.output)) : commit;
}

ChangedLines lines_changed_since(const std::string& source_dir, const std::string& commit,
                                 FunctionRef<bool(const std::string&)> is_wanted) {
  ChangedLines changed;
  const std::string listed =
      ask_git(source_dir, {"diff", "--name-status", "-z", "-M", "--relative", commit, "--"});
  const std::vector<std::string_view> fields = split(listed, '\0');
  for (std::size_t at = 0; at + 1 < fields.size(); at += 2) {
    std::vector<std::string> words = {
        "diff",          "-U0",           "--inter-hunk-context=0", "-M",   "--text", "--no-color",
        "--no-ext-diff", "--no-textconv", "--ignore-cr-at-eol",     commit, "--"};
    if (fields[at].starts_with('R')) words.emplace_back(fields.at(++at));
    const std::string path = os::absolute_path(words.emplace_back(fields.at(at + 1)), source_dir);
    if (is_wanted(path)) changed[path] = added_lines(ask_git(source_dir, words));
  }
  const std::string untracked =
      ask_git(source_dir, {"ls-files", "-z", "--others", "--exclude-standard"});
  for (const std::string_view name : split(untracked, '\0')) {
    const std::string path = os::absolute_path(std::string(name), source_dir);
    if (name.empty() || !is_wanted(path)) continue;
    const std::string text = os::read_file(path);
    for (auto number = static_cast<int>(lines(text).size()); number > 0; --number)
      changed[path].insert(number);
  }
  return changed;
}

}  // namespace assay::detail
