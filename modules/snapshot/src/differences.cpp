// The failure of EXPECT_SAME. The paths are found in the printed values, so that no template needs
// to know of them, and a type with its own `==` has them too.
#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/check.hpp"
#include "assay/snapshot/diff.hpp"
#include "assay/snapshot/mismatch.hpp"
#include "matching.hpp"
#include "printed_parts.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t most_paths = 10;
// In bytes: what is shown of a value, and of that before its first difference.
constexpr std::size_t longest_value = 60;
constexpr std::size_t longest_lead = 20;

/// A printed value: the text before its braces, and the parts of each item in them.
struct PrintedValue {
  explicit PrintedValue(std::string_view parts) : head(parts.substr(0, parts.find(open_mark))) {
    int depth = 0;
    for (std::size_t at = head.size(), start = 0; at < parts.size(); ++at) {
      const char byte = parts[at];
      if (byte == open_mark) ++depth;
      if (byte == close_mark) --depth;
      if (depth == 1 && byte == entries_mark) has_entries = true;
      if (depth > 0 && (depth > 1 || byte != item_mark)) continue;
      if (start > 0) items.push_back(parts.substr(start, at - start));
      start = at + 1;
      if (depth > 0) continue;
      is_group = true;
      tail = parts.substr(start);
      return;
    }
  }

  std::string_view head;
  std::string_view tail;
  std::vector<std::string_view> items;
  bool is_group = false;
  bool has_entries = false;
};

std::string on_one_line(std::string_view parts) {
  return replace_all(lay_out_parts(parts, Breaks::none), "\n", "\\n");
}

std::string brief(std::string_view text) {
  return std::string(utf8_prefix(text, longest_value)) + (text.size() > longest_value ? "..." : "");
}

/// "1, expected 2". Long values are cut to the part around their first difference.
std::string contrast(std::string_view actual, std::string_view expected) {
  const std::string ours = on_one_line(actual);
  const std::string theirs = on_one_line(expected);
  const std::size_t same = common_prefix(ours, theirs);
  const bool skips =
      same > longest_value - longest_lead && std::max(ours.size(), theirs.size()) > longest_value;
  const std::size_t start = skips ? utf8_prefix(ours, same - longest_lead).size() : 0;
  return fmt::format("{0}{1}, expected {0}{2}", skips ? "..." : "", brief(ours.substr(start)),
                     brief(theirs.substr(start)));
}

/// Breaks the line after each `\n` of a literal, since the lines of a text are what differs.
std::string by_lines(std::string_view printed) {
  std::string text;
  bool is_escaped = false;
  for (const char byte : printed) {
    text += byte;
    if (is_escaped && byte == 'n') text += '\n';
    is_escaped = !is_escaped && byte == '\\';
  }
  return text + '\n';
}

/// The ".name" of an item ".name = value", or nothing.
std::string_view member_of(std::string_view item) {
  const std::size_t end = item.find_first_of(" \1");
  const bool is_member =
      item.starts_with('.') && end < item.size() && item.substr(end).starts_with(" = ");
  return item.substr(0, is_member ? end : 0);
}

class PathFinder {
 public:
  void compare(const std::string& path, std::string_view actual, std::string_view expected) {
    if (actual == expected || lines_.size() > most_paths) return;
    const PrintedValue ours(actual);
    const PrintedValue theirs(expected);
    if (!ours.is_group || !theirs.is_group || ours.head != theirs.head ||
        ours.tail != theirs.tail) {
      add(path, contrast(actual, expected));
    } else if (!ours.has_entries || !compare_entries(path, ours, theirs)) {
      compare_items(path, ours.items, theirs.items);
    }
  }

  std::string text() && {
    if (lines_.size() > most_paths) lines_.back() = "and more";
    return join(lines_, "\n");
  }

 private:
  using Items = std::vector<std::string_view>;

  void compare_items(const std::string& path, const Items& actual, const Items& expected) {
    const auto at = [&](std::size_t index) { return fmt::format("{}[{}]", path, index); };
    if (actual.size() != expected.size()) {
      // After an item too many or too few, all the rest would differ.
      const auto first = static_cast<std::size_t>(
          std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end()).first -
          actual.begin());
      const auto item = [&](const Items& items) {
        return first < items.size() ? items[first] : "nothing";
      };
      add(path, fmt::format("{}, expected {}", counted(actual.size(), "item"), expected.size()));
      return add(at(first), contrast(item(actual), item(expected)));
    }
    for (std::size_t index = 0; index < actual.size(); ++index) {
      const std::string_view name = member_of(actual[index]);
      if (name.empty() || name != member_of(expected[index])) {
        compare(at(index), actual[index], expected[index]);
      } else {
        compare(path + std::string(name), actual[index].substr(name.size() + 3),
                expected[index].substr(name.size() + 3));
      }
    }
  }

  /// False if they cannot be told apart by their keys.
  bool compare_entries(const std::string& path, const PrintedValue& actual,
                       const PrintedValue& expected) {
    std::map<std::string_view, std::array<std::string_view, 2>> values;
    Items keys;
    for (const std::size_t side : {0U, 1U}) {
      for (const std::string_view item : (side == 0 ? actual : expected).items) {
        const Items entry = PrintedValue(item).items;
        if (entry.size() != 2) return false;
        if (!values.contains(entry[0])) keys.push_back(entry[0]);
        if (!std::exchange(values[entry[0]][side], entry[1]).empty()) return false;
      }
    }
    const std::size_t before = lines_.size();
    for (const std::string_view key : keys) {
      const auto [ours, theirs] = values[key];
      const std::string at = fmt::format("{}[{}]", path, brief(on_one_line(key)));
      compare(at, ours.empty() ? "nothing" : ours, theirs.empty() ? "nothing" : theirs);
    }
    return lines_.size() > before;
  }

  void add(const std::string& path, const std::string& difference) {
    if (lines_.size() > most_paths) return;
    lines_.push_back(path.empty() ? "it is " + difference
                                  : fmt::format("at {}: {}", path, difference));
  }

  std::vector<std::string> lines_;
};

void add_differences(Failure& failure, const Printer& actual, const Printer& expected) {
  const std::string ours = actual.multi_line();
  const std::string theirs = expected.multi_line();
  failure.actual = excerpt(actual.one_line());
  failure.expected = excerpt(expected.one_line());
  if (ours == theirs) {
    failure.message +=
        "\nThey print alike. So they differ by their operator==, by the type that a variant or "
        "pointer holds, or in what is not printed.";
    return;
  }
  PathFinder paths;
  paths.compare("", PrintedParts::of(actual), PrintedParts::of(expected));
  failure.message += "\n" + std::move(paths).text();
  failure.diff = unified_diff(by_lines(theirs), by_lines(ours));
}

}  // namespace

SnapshotVerdict not_same(Position position, std::string_view arguments,
                         FunctionRef<void(Printer& actual, Printer& expected)> print) {
  const OwnWork exempt;
  Failure failure{FailureKind::assertion, fmt::format("the values are not the same: {}", arguments),
                  position.file, position.line};
  try {
    Printer actual;
    Printer expected;
    print(actual, expected);
    add_differences(failure, actual, expected);
  } catch (const Error& problem) {
    failure.message += fmt::format("\nAssay {}", problem.what());
  }
  return SnapshotVerdict(std::make_shared<Failure>(std::move(failure)));
}

}  // namespace assay::detail
