#include "expected_line.hpp"

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "output_text.hpp"
#include "python_pattern.hpp"

namespace assay::detail {
namespace {

constexpr std::string_view regex_mark = " (re)";
constexpr std::string_view glob_mark = " (glob)";
constexpr std::string_view glob_specials = "\\*?";

std::string_view without_mark(std::string_view line, std::string_view mark) {
  return line.substr(0, line.size() - mark.size());
}

bool glob_accepts(std::string_view glob, std::string_view text) {
  // Only the latest star ever needs to take more.
  std::size_t after_star = std::string_view::npos;
  std::size_t star_end = 0;
  std::size_t at = 0;
  for (std::size_t used = 0; used < text.size();) {
    const std::string_view rest = glob.substr(at);
    const bool escaped =
        rest.size() > 1 && rest[0] == '\\' && glob_specials.find(rest[1]) != std::string_view::npos;
    if (rest.starts_with('*')) {
      after_star = ++at;
      star_end = used;
    } else if (rest.starts_with('?') || (!rest.empty() && rest[escaped ? 1 : 0] == text[used])) {
      at += escaped ? 2 : 1;
      ++used;
    } else if (after_star != std::string_view::npos) {
      at = after_star;
      used = ++star_end;
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*', at) == std::string_view::npos;
}

std::string glob_for(std::string_view text) {
  std::string glob;
  for (const char character : text) {
    if (glob_specials.find(character) != std::string_view::npos) glob += '\\';
    glob += character;
  }
  return glob;
}

bool reads_as_command(std::string_view line) {
  return line.starts_with(command_prefix) || line.starts_with(continuation_prefix);
}

}  // namespace

std::vector<std::string> spell_output(std::string_view bytes, int status) {
  std::vector<std::string> spelled;
  while (!bytes.empty()) {
    // A carriage return alone ends a line too, and stays part of it.
    std::size_t size = std::min(bytes.find_first_of("\r\n"), bytes.size());
    if (bytes.substr(size).starts_with('\r')) ++size;
    std::string line = std::string(transcript_indent).append(bytes.substr(0, size));
    bytes.remove_prefix(size);
    if (bytes.starts_with('\n')) {
      bytes.remove_prefix(1);
    } else {
      line += no_newline_mark;
    }
    spelled.push_back(is_printable_ascii(line) ? std::move(line)
                                               : escape_bytes(line).append(escaped_mark));
  }
  if (status != 0) spelled.push_back(fmt::format("{}[{}]", transcript_indent, status));
  return spelled;
}

std::string literal_meaning(std::string_view line) {
  return line.ends_with(escaped_mark) ? unescape_bytes(without_mark(line, escaped_mark))
                                      : std::string(line);
}

bool ExpectedLine::is_pattern() const {
  return text_.ends_with(regex_mark) || text_.ends_with(glob_mark);
}

bool ExpectedLine::accepts(std::string_view spelled) {
  if (text_ == spelled) return true;
  if (text_.ends_with(escaped_mark) || spelled.ends_with(escaped_mark)) {
    const std::string meaning = literal_meaning(text_);
    if (meaning == spelled || meaning == literal_meaning(spelled)) return true;
  }
  if (text_.ends_with(glob_mark)) return glob_accepts(without_mark(text_, glob_mark), spelled);
  return text_.ends_with(regex_mark) && regex_accepts(spelled);
}

bool ExpectedLine::regex_accepts(std::string_view spelled) {
  if (!complaint_.empty()) return false;
  try {
    if (!regex_) {
      const std::string regex = translate_python_pattern(without_mark(text_, regex_mark));
      regex_.emplace(regex, Pattern::Extent::whole);
      // cram anchors the end of the last alternative only.
      if (regex.find('|') != std::string::npos) {
        regex_.emplace("(?:" + regex + "\\z).*", Pattern::Extent::whole);
      }
    }
    return regex_->matches(spelled);
  } catch (const Error& problem) {
    complaint_ = problem.what();
    return false;
  }
}

std::string expectation_for(const std::string& spelled,
                            const std::vector<std::string>& changing_paths) {
  const std::string literal_glob = glob_for(spelled);
  std::string glob = literal_glob;
  for (const std::string& path : changing_paths) {
    glob = replace_all(glob, glob_for(escape_bytes(path)), "*");
  }
  if (glob != literal_glob) {
    // A star alone would accept an error message too.
    if (glob.substr(transcript_indent.size()) == "*") glob.insert(transcript_indent.size(), "/");
    if (reads_as_command(glob)) glob[transcript_indent.size()] = '?';
    return glob.append(glob_mark);
  }

  const std::string meaning = literal_meaning(spelled);
  if (reads_as_command(meaning)) {
    const std::size_t sign = transcript_indent.size();
    return fmt::format("{}\\x{:x}{}{}", transcript_indent, int{meaning[sign]},
                       escape_bytes(meaning.substr(sign + 1)), escaped_mark);
  }
  const bool readable = !is_printable_ascii(meaning) && is_plain_text(meaning);
  return readable && ExpectedLine(meaning).accepts(spelled) ? meaning : spelled;
}

}  // namespace assay::detail
