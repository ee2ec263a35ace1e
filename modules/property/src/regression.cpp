#include "assay/property/regression.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "assay/base/encoding.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/snapshot/print.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "tape.hpp"

namespace assay::detail {
namespace {

constexpr std::string_view format_prefix = "# assay regression, format ";
constexpr std::string_view format_version = "1";
constexpr std::string_view input_prefix = "# input:";
constexpr std::string_view owner_prefix = "# in test:";
constexpr std::string_view needs_prefix = "# needs:";

/// What makes a line unreadable, be it a number or a comment.
std::optional<std::string> problem_in_form(std::string_view line) {
  if (line.find('\0') != std::string_view::npos) {
    return "this regression has zero bytes, as UTF-16 does. Save it as UTF-8.";
  }
  // Behind a "#", the rest of the file would pass for a comment.
  if (line.find('\r') != std::string_view::npos) {
    return "a line of this regression ends in a lone carriage return. Save it with LF or CRLF.";
  }
  if (!line.starts_with(format_prefix)) return std::nullopt;
  const std::string_view version = line.substr(format_prefix.size());
  if (version == format_version) return std::nullopt;
  if (!parse_unsigned(version)) {
    return fmt::format("this regression's format is {}, which is no number. Mend the line.",
                       quote(version.substr(0, 40)));
  }
  return fmt::format(
      "this regression has format {}, and this Assay reads format {}. Use a newer Assay.", version,
      format_version);
}

}  // namespace

// What is cut is well under the limits, so cutting it again changes nothing.
std::vector<std::string> abridged_input(const std::vector<std::string>& values) {
  constexpr std::size_t most_values = 1000;
  constexpr std::size_t longest_value = std::size_t{16} << 10U;
  const std::size_t count = values.size() > most_values ? most_values / 10 : values.size();
  std::vector<std::string> kept;
  kept.reserve(count + 1);
  for (const std::string& value : std::span(values).first(count)) {
    std::size_t end = value.size() > longest_value ? longest_value / 4 : value.size();
    while (end > 0 && (static_cast<unsigned char>(value[end]) & 0xC0U) == 0x80) --end;
    kept.push_back(value.substr(0, end));
    if (end == value.size()) continue;
    kept.back() += fmt::format("... /* {} bytes, hash {} */", value.size(), hash_text(value));
  }
  if (count < values.size()) kept.push_back(fmt::format("/* {} more */", values.size() - count));
  return kept;
}

std::vector<std::string> input_lines(const std::vector<std::string>& values) {
  std::vector<std::string> kept;
  for (const std::string& value : values) {
    const std::string one_line = replace_all(replace_all(value, "\n", "\\n"), "\r", "\\r");
    kept.emplace_back(trim(replace_all(one_line, std::string(1, '\0'), "\\0")));
  }
  return abridged_input(kept);
}

std::string format_regression(const Regression& regression) {
  std::string text = fmt::format("{}{}\n", format_prefix, format_version);
  if (!regression.owner.empty()) text += fmt::format("{} {}\n", owner_prefix, regression.owner);
  if (!regression.needs.empty()) text += fmt::format("{} {}\n", needs_prefix, regression.needs);
  for (const std::string& value : regression.input)
    text += fmt::format("{} {}\n", input_prefix, value);
  for (const std::uint64_t draw : regression.draws) text += fmt::format("{}\n", draw);
  return text;
}

std::string problem_in_size(const Regression& regression) {
  // A draw takes two bytes or more, so a file of this size has fewer than a tape holds.
  constexpr std::size_t largest_file = Tape::capacity;
  if (format_regression(regression).size() <= largest_file) return {};
  return fmt::format("its {} draws would take over 1 MiB. The seed finds it again.",
                     regression.draws.size());
}

Regression parse_regression(std::string_view text, const std::string& path) {
  Regression regression;
  int number = 0;
  const auto malformed = [&](const std::string& problem) {
    return error("{}:{}: {}", path, number, problem);
  };
  for (const std::string_view whole : lines(without_byte_order_mark(text))) {
    ++number;
    const std::string_view line = trim(whole);
    if (const auto problem = problem_in_form(line)) throw malformed(*problem);
    if (line.starts_with(input_prefix))
      regression.input.emplace_back(trim(line.substr(input_prefix.size())));
    if (line.starts_with(owner_prefix)) regression.owner = trim(line.substr(owner_prefix.size()));
    if (line.starts_with(needs_prefix)) regression.needs = trim(line.substr(needs_prefix.size()));
    if (line.empty() || line.starts_with('#')) continue;

    const auto draw = parse_unsigned(line);
    if (!draw) {
      throw malformed(
          fmt::format("a regression has one number from 0 to 2^64 - 1 on each line, not {}. Mend "
                      "the file, or delete it.",
                      quote(line.substr(0, 40))));
    }
    if (regression.draws.size() == Tape::capacity) {
      if (*draw == 0) continue;  // As a case gets from there on.
      throw malformed(
          fmt::format("a regression has at most {} numbers. Delete the file.", Tape::capacity));
    }
    regression.draws.push_back(*draw);
  }
  return regression;
}

std::vector<std::string> regression_paths(const std::string& folder, const std::string& slug) {
  std::vector<std::string> paths;
  for (const std::string& name : os::list_folder(folder)) {
    // What an editor or a merge left beside one, such as "x@1f~" or "x@1f.orig", is none.
    const bool beside =
        name.starts_with(slug + "@") && name.find_first_of(".~", slug.size()) == std::string::npos;
    if (name == slug || beside) paths.push_back(fmt::format("{}/{}", folder, name));
  }
  return paths;
}

std::string save_regression(const Regression& regression, const std::string& folder,
                            const std::string& slug) {
  os::make_folders(folder);
  // Two runs of one test may each have found a failure.
  const os::FileLock lock(folder);
  const std::string text = format_regression(regression);
  std::string path = fmt::format("{}/{}", folder, slug);
  for (std::string hashed = text; os::read_file_if_present(path).value_or(text) != text;
       hashed += '\n') {
    path = fmt::format("{}/{}@{}", folder, slug, hash_text(hashed).substr(8));
  }
  os::write_atomically(path, text);
  return path;
}

}  // namespace assay::detail
