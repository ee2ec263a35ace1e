#include "gcov_text.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "assay/base/format.hpp"
#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

bool is_bare_punctuation(std::string_view source) {
  static const Pattern comment(R"(//.*|/\*.*?\*/)");
  const std::string code = source.find('/') == std::string_view::npos ? std::string(source)
                                                                      : comment.replace(source, "");
  const std::string_view bare = trim(code);
  return bare.empty() || bare == "{" || bare == "}" || bare == "else";
}

/// Zero for "#####" and "never executed", and for what a crash has made negative.
std::uint64_t leading_count(std::string_view text) {
  const auto count = parse_unsigned(text.substr(0, text.find_first_not_of("0123456789")));
  return count < std::uint64_t{1} << 62U ? count.value_or(0) : 0;
}

/// One object's account of one source. A template's lines come again for each instance.
class SourceListing {
 public:
  explicit SourceListing(FileCoverage& file) : file_(file), source_(lines(file.text)) {}

  void take_line(std::string_view count_text, int number) {
    line_ = number;
    for (const auto& [name, count] : std::exchange(functions_, {})) {
      file_.functions.try_emplace(std::string(name), FunctionCoverage{number})
          .first->second.count += count;
    }
    const std::uint64_t count = leading_count(count_text);
    if (count_text != "-") counts_.try_emplace(number, count);
    const auto index = static_cast<std::size_t>(number) - 1;
    if (count == 0 && counts_.contains(number) && index < source_.size() &&
        is_bare_punctuation(source_[index]))
      not_code_.insert(number);
  }

  /// "3 taken 12 (throw)"
  void take_branch(std::string_view text) {
    const std::size_t taken = text.find("taken ");
    branches_[line_][static_cast<int>(leading_count(text))] +=
        taken == std::string_view::npos ? 0 : leading_count(text.substr(taken + 6));
  }

  /// "name called 2 returned 100% blocks executed 75%"
  void take_function(std::string_view text) {
    const std::size_t called = text.rfind(" called ");
    if (called == std::string_view::npos || text.starts_with("__") || text.starts_with("_GLOBAL__"))
      return;
    functions_.emplace_back(text.substr(0, called), leading_count(text.substr(called + 8)));
  }

  void finish() {
    for (const auto& [number, count] : counts_) {
      if (not_code_.contains(number)) continue;
      LineCoverage& line = file_.lines[number];
      line.count += count;
      for (const auto& [branch, taken] : branches_[number]) line.branches[branch] += taken;
    }
  }

 private:
  FileCoverage& file_;
  std::vector<std::string_view> source_;
  int line_ = 0;
  std::map<int, std::uint64_t> counts_;
  std::set<int> not_code_;
  std::map<int, std::map<int, std::uint64_t>> branches_;
  std::vector<std::pair<std::string_view, std::uint64_t>> functions_;
};

}  // namespace

std::vector<std::string> gcov_command(const Project& instrumented) {
  const std::string id = value_of(instrumented.records, "compiler_id");
  const std::string version = value_of(instrumented.records, "compiler_version");
  const std::string compiler = os::real_path(value_of(instrumented.records, "compiler"));
  const bool is_clang = id.ends_with("Clang");
  if (!is_clang && id != "GNU") throw error("`assay coverage` needs GCC or Clang, not {}", id);
  const std::string tool = is_clang ? "llvm-cov" : "gcov";
  static const Pattern driver(R"(clang(\+\+)?(-\d+)?|[gc]\+\+|gcc)");
  const std::string beside =
      os::parent_path(compiler) + "/" + driver.replace(os::file_name(compiler), tool);
  const std::string given = os::get_variable("ASSAY_GCOV").value_or("");
  std::optional<std::string> found = given.empty() ? std::nullopt : os::find_on_path(given);
  if (!given.empty() && !found) throw error("ASSAY_GCOV is '{}', which is no program", given);
  if (!found && beside != compiler && os::is_regular_file(beside)) found = beside;
  if (!found) found = os::find_on_path(tool + "-" + version.substr(0, version.find('.')));
  if (!found) found = os::find_on_path(tool);
  if (!found) {
    throw error("`assay coverage` needs the {} of {}; install it, or name it in ASSAY_GCOV", tool,
                compiler);
  }
  std::vector<std::string> command = {os::absolute_path(*found, os::current_folder())};
  if (is_clang) command.emplace_back("gcov");
  // To standard output, with branches, their counts, and demangled names.
  command.insert(command.end(), {"-t", "-b", "-c", "-m"});
  return command;
}

void add_gcov_text(std::string_view printed,
                   FunctionRef<FileCoverage*(const std::string&)> file_named) {
  std::optional<SourceListing> listing;
  for (const std::string_view line : lines(printed)) {
    if (line.starts_with("branch ") || line.starts_with("function ")) {
      const std::string_view rest = trim(line.substr(line.find(' ')));
      if (listing) line[0] == 'b' ? listing->take_branch(rest) : listing->take_function(rest);
      continue;
    }
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string_view::npos) continue;
    const auto number = parse_unsigned(trim(line.substr(first + 1, second - first - 1)));
    if (number > 0U && listing)
      listing->take_line(trim(line.substr(0, first)), static_cast<int>(*number));
    constexpr std::string_view source = ":Source:";
    if (number != 0U || !line.substr(second).starts_with(source)) continue;
    if (listing) listing->finish();
    listing.reset();
    if (FileCoverage* file = file_named(std::string(trim(line.substr(second + source.size())))))
      listing.emplace(*file);
  }
  if (listing) listing->finish();
}

void drop_excluded_lines(FileCoverage& file) {
  if (file.text.find("_EXCL_") == std::string::npos) return;
  int number = 0;
  bool drops_lines = false;
  bool drops_branches = false;
  for (const std::string_view line : lines(file.text)) {
    const auto says = [&](std::string_view word) {
      return std::ranges::any_of(std::array{"LCOV", "GCOV", "GCOVR"}, [&](const char* tool) {
        return line.find(fmt::format("{}_EXCL_{}", tool, word)) != std::string_view::npos;
      });
    };
    drops_lines = (drops_lines || says("START")) && !says("STOP");
    drops_branches = (drops_branches || says("BR_START")) && !says("BR_STOP");
    const auto found = file.lines.find(++number);
    if (found == file.lines.end()) continue;
    if (drops_branches || says("BR_LINE")) found->second.branches.clear();
    if (drops_lines || says("LINE")) file.lines.erase(found);
  }
}

}  // namespace assay::detail
