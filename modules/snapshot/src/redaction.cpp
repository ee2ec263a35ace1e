#include "redaction.hpp"

#include <algorithm>
#include <mutex>
#include <optional>

#include "assay/base/error.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/check.hpp"
#include "assay/snapshot/replacement.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"
#include "characters.hpp"

namespace assay {
namespace detail {
namespace {

bool is_file_name_byte(char c) {
  return is_letter_or_digit(c) || c == '_' || c == '-' || c == '.' || c == '+' || c == '~' ||
         c == '@' || !is_ascii(c);
}

/// Punctuation past ASCII, such as the quotes around a compiler's file names.
bool is_wide_punctuation(std::string_view text) { return text.starts_with("\xE2"); }

/// Whether a path may start after `before`: not in the middle of another, but after an option
/// (-I), a URL's scheme, or an escape or colour code that happens to end in a letter.
bool path_may_start(std::string_view before) {
  if (before.ends_with("://")) return true;
  if (before.size() >= 3 && is_wide_punctuation(before.substr(before.size() - 3))) return true;
  std::size_t start = before.size();
  while (start > 0 && is_file_name_byte(before[start - 1])) --start;
  const std::string_view word = before.substr(start);
  const char lead = start > 0 ? before[start - 1] : ' ';
  if (lead == '/') return false;
  const bool is_colour = (lead == '[' || lead == ';') && word.ends_with('m') &&
                         word.find_first_not_of("0123456789") == word.size() - 1;
  return word.empty() || word.starts_with('-') || (lead == '\\' && word.size() == 1) || is_colour;
}

/// Full stops that nothing follows end a sentence, not a name.
bool name_ends(std::string_view after) {
  const std::size_t next = after.find_first_not_of('.');
  if (next == std::string_view::npos || is_wide_punctuation(after.substr(next))) return true;
  return !is_file_name_byte(after[next]) && (next == 0 || after[next] != '/');
}

/// The length of the "/" and the temporary folder's name that start `text`, or 0.
std::size_t temporary_step_length(std::string_view text) {
  const std::size_t size = text.starts_with('/') ? os::temporary_name_length(text.substr(1)) : 0;
  return size > 0 ? size + 1 : 0;
}

/// How much of the start of `text` is `folder`, or 0.
std::size_t folder_length(std::string_view text, const NamedFolder& folder) {
  std::size_t size = folder.path.size();
  if (folder.holds_temporaries) {
    while (const std::size_t more = temporary_step_length(text.substr(size))) size += more;
    if (size == folder.path.size()) return 0;
  }
  return name_ends(text.substr(size)) ? size : 0;
}

std::vector<NamedFolder> folders_of_test() {
  std::vector<NamedFolder> folders;
  const auto add = [&](const std::string& path, std::string_view label, bool temporaries = false) {
    if (path.size() < 2) return;
    folders.push_back({path, label, temporaries});
    const std::string real = os::real_path(path);
    if (real != path) folders.push_back({real, label, temporaries});
  };
  const std::string root = os::temporary_root();
  add(root, "[TMP]", true);
  // Under a supervisor TMPDIR is the test's own, and its other folders are in or beside it.
  for (std::string folder = root; !os::is_root(folder); folder = os::parent_path(folder)) {
    if (os::temporary_name_length(os::file_name(folder)) == 0) continue;
    add(root, "[TMP]");
    add(os::parent_path(folder), "[TMP]", true);
    break;
  }
  if (const Suite* suite = current_suite()) {
    add(suite->package_dir, "[PACKAGE]");
    add(suite->build_dir, "[BUILD]");
  }
  return folders;
}

/// What one scope has asked for. A subtest starts with its parent's rules, and its own end with it.
struct ScopeRedactions {
  bool cleared = false;
  std::vector<RedactionRule> rules;
  std::optional<std::vector<NamedFolder>> folders;
};

std::mutex& redaction_lock() {
  static std::mutex lock;
  return lock;
}

ScopeRedactions& own_redactions() {
  if (Scope::current() == nullptr) throw Error("redactions can only be changed inside a test");
  return Scope::current()->state<ScopeRedactions>();
}

std::string redacted_in(Scope& scope, std::string_view text, Numbering& numbering) {
  auto& own = scope.state<ScopeRedactions>();
  std::string result;
  if (own.cleared) {
    result = text;
  } else if (scope.parent() != nullptr) {
    result = redacted_in(*scope.parent(), text, numbering);
  } else if (!os::is_windows && text.find('/') == std::string_view::npos) {
    result = text;
  } else {
    if (!own.folders) own.folders = folders_of_test();
    result = redact_folders(text, *own.folders);
  }
  for (const RedactionRule& rule : own.rules) result = rule.apply(result, numbering);
  return result;
}

}  // namespace

std::string redact_folders(std::string_view given, const std::vector<NamedFolder>& folders) {
  // On Windows a path is found with either separator, and the rest of it is written with slashes.
  std::string slashed(os::is_windows ? given : "");
  std::ranges::replace(slashed, '\\', '/');
  const std::string_view text = os::is_windows ? slashed : given;
  std::vector<std::size_t> next;
  next.reserve(folders.size());
  for (const NamedFolder& folder : folders) next.push_back(text.find(folder.path));
  std::string result;
  std::size_t done = 0;
  while (!next.empty()) {
    const std::size_t at = *std::min_element(next.begin(), next.end());
    if (at == std::string_view::npos) break;
    std::size_t longest = 0;
    std::string_view label;
    for (std::size_t i = 0; i < folders.size(); ++i) {
      if (next[i] != at) continue;
      next[i] = text.find(folders[i].path, at + 1);
      const std::size_t size = folder_length(text.substr(at), folders[i]);
      if (size > longest) label = folders[i].label;
      longest = std::max(longest, size);
    }
    if (longest == 0 || at < done || !path_may_start(text.substr(0, at))) continue;
    result.append(given.substr(done, at - done)).append(label);
    done = at + longest;
    while (os::is_windows && done < text.size() &&
           (text[done] == '/' || is_file_name_byte(text[done])))
      result += text[done++];
  }
  return std::move(result.append(given.substr(done)));
}

std::string redacted(std::string_view text) {
  Numbering numbering;
  const std::lock_guard guard(redaction_lock());
  Scope* scope = Scope::current();
  return scope != nullptr ? redacted_in(*scope, text, numbering)
                          : redact_folders(text, folders_of_test());
}

}  // namespace detail

void redact(std::string_view pattern, std::string_view replacement) {
  redact_as(pattern, detail::replace_all(replacement, "$", "$$"));
}

void redact_as(std::string_view pattern, std::string_view replacement) {
  const std::lock_guard guard(detail::redaction_lock());
  detail::own_redactions().rules.emplace_back(pattern, replacement);
}

void clear_redactions() {
  const std::lock_guard guard(detail::redaction_lock());
  detail::ScopeRedactions& own = detail::own_redactions();
  own.cleared = true;
  own.rules.clear();
}

}  // namespace assay
