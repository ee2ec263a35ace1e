#include "assay/snapshot/mismatch.hpp"

#include <algorithm>
#include <vector>

#include "assay/base/encoding.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/diff.hpp"
#include "assay/snapshot/print.hpp"
#include "characters.hpp"
#include "matching.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t sniffed_bytes = 4096;
constexpr std::size_t longest_excerpt = 4096;

/// Text in another encoding, or with a stray zero, still reads better by lines than as a dump.
bool looks_binary(std::string_view text) {
  const std::size_t examined = std::min(text.size(), sniffed_bytes);
  std::size_t odd = 0;
  for (std::size_t at = 0; at < examined;) {
    const auto [code, size, valid] = first_character(text.substr(at));
    if (!valid || code < '\t') ++odd;
    at += size;
  }
  return odd * 5 > examined;
}

/// The line end that `text` starts with, or empty.
std::string_view line_end_at(std::string_view text) {
  return text.substr(0, text.starts_with("\r\n")                           ? 2
                        : text.starts_with('\r') || text.starts_with('\n') ? 1
                                                                           : 0);
}

/// A text without what editors and git add and remove.
struct Bare {
  explicit Bare(std::string_view text)
      : body(without_byte_order_mark(text)), has_mark(body.size() < text.size()) {
    for (const std::string_view end : {"\r", "\n", "\r\n"}) {
      if (body.ends_with(end)) last_end = end;
    }
    body.remove_suffix(last_end.size());
  }
  std::string_view body;
  bool has_mark;
  std::string_view last_end;
};

bool equal_but_for_line_ends(std::string_view left, std::string_view right) {
  while (true) {
    std::size_t same = common_prefix(left, right);
    if (same == left.size() && same == right.size()) return true;
    if (same > 0 && left[same - 1] == '\r') --same;  // On one side it may start a CRLF.
    for (std::string_view* text : {&left, &right}) {
      const std::string_view end = line_end_at(text->substr(same));
      if (end.empty()) return false;
      text->remove_prefix(same + end.size());
    }
  }
}

std::string_view line_ends_of(std::string_view text) {
  std::string_view first;
  for (std::size_t at = 0; (at = text.find_first_of("\r\n", at)) < text.size();
       at += first.size()) {
    const std::string_view end = line_end_at(text.substr(at));
    if (!first.empty() && end != first) return "a mix";
    first = end;
  }
  return first == "\r\n" ? "CRLF" : first == "\r" ? "CR" : "LF";
}

std::optional<Mismatch> superficial_mismatch(std::string_view expected, std::string_view actual) {
  const Bare kept(expected);
  const Bare seen(actual);
  if (!equal_but_for_line_ends(kept.body, seen.body)) return std::nullopt;
  const auto holder = [](bool is_kept) { return is_kept ? "snapshot" : "value"; };
  std::vector<std::string> causes;
  std::vector<std::string> advice;
  const bool last_newline_differs = kept.last_end.empty() != seen.last_end.empty();
  if (kept.body != seen.body || (!last_newline_differs && kept.last_end != seen.last_end)) {
    causes.push_back(fmt::format("line ends ({} in the snapshot, {} in the value)",
                                 line_ends_of(expected), line_ends_of(actual)));
    advice.emplace_back(
        "If git converted the line ends, put \"* -text\" in the snapshot folder's .gitattributes "
        "and check the file out again.");
  }
  if (kept.has_mark != seen.has_mark) {
    causes.push_back(fmt::format("a byte-order mark (only the {} has one)", holder(kept.has_mark)));
    advice.emplace_back("If an editor added or dropped the mark, save the file as it was.");
  }
  if (last_newline_differs) {
    causes.push_back(
        fmt::format("the last newline (only the {} has one)", holder(seen.last_end.empty())));
    advice.emplace_back("If an editor added or dropped the newline, stop it and undo that.");
  }
  return Mismatch{
      .only = "only in " + join(causes, " and "), .advice = join(advice, "\n"), .diff = {}};
}

}  // namespace

Mismatch describe_mismatch(std::optional<std::string_view> expected, std::string_view actual) {
  const std::string_view kept = expected.value_or("");
  if (looks_binary(kept) || looks_binary(actual)) return {{}, {}, byte_diff(kept, actual)};
  if (auto found = expected ? superficial_mismatch(kept, actual) : std::nullopt) return *found;
  return {{}, {}, unified_diff(kept, actual)};
}

Failure mismatch_failure(const std::string& file, const std::optional<std::string>& expected,
                         std::string_view actual) {
  const std::string subject = file.empty() ? "inline snapshot" : "snapshot " + file;
  Mismatch mismatch = describe_mismatch(expected, actual);
  Failure failure{.kind = FailureKind::snapshot, .diff = std::move(mismatch.diff)};
  if (!expected) {
    failure.message = fmt::format("{} is missing\nTo store it", subject);
  } else if (mismatch.only.empty()) {
    failure.message = fmt::format("{} differs (-snapshot +value)\nTo accept the value", subject);
  } else {
    failure.message = fmt::format("{} differs {}\n{}To accept the value", subject, mismatch.only,
                                  file.empty() ? "" : mismatch.advice + '\n');
  }
  failure.message += update_advice;
  if (expected) failure.expected = excerpt(*expected);
  failure.actual = excerpt(actual);
  return failure;
}

void drop_update_advice(Failure& failure) {
  std::vector<std::string> kept;
  for (const std::string_view line : lines(failure.message)) {
    if (!line.ends_with(update_advice)) kept.emplace_back(line);
  }
  failure.message = join(kept, "\n");
}

std::string excerpt(std::string_view text) {
  const std::string_view start = utf8_prefix(text, longest_excerpt);
  std::string shown = is_utf8(start) ? std::string(start) : quote(start);
  if (start.size() < text.size())
    shown += fmt::format("… ({} in all)", counted(text.size(), "byte"));
  return shown;
}

}  // namespace assay::detail
