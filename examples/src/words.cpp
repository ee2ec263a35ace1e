#include "pantry/words.hpp"

#include <algorithm>

namespace pantry {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::string quoted(const std::string& word) {
  std::string text = "\"";
  for (const char letter : word) {
    if (letter == '"' || letter == '\\' || letter == '\n') text += '\\';
    text += letter == '\n' ? 'n' : letter;
  }
  return text + '"';
}

/// Takes a quoted word off the front of `line`.
std::optional<std::string> take_quoted(std::string_view& line) {
  std::string word;
  for (std::size_t at = 1; at < line.size(); ++at) {
    if (line[at] == '"') {
      line.remove_prefix(at + 1);
      return word;
    }
    const bool escaped = line[at] == '\\' && at + 1 < line.size();
    if (escaped) ++at;
    word += escaped && line[at] == 'n' ? '\n' : line[at];
  }
  return std::nullopt;
}

}  // namespace

std::string join_words(const Words& words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    const bool plain =
        !word.empty() && word[0] != '"' && word.find_first_of(blanks) == std::string::npos;
    line += plain ? word : quoted(word);
  }
  return line;
}

std::optional<Words> split_words(std::string_view line) {
  Words words;
  while (true) {
    line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    if (line.empty()) return words;
    if (line[0] != '"') {
      words.emplace_back(line.substr(0, line.find_first_of(blanks)));
      line.remove_prefix(words.back().size());
    } else if (auto word = take_quoted(line)) {
      words.push_back(std::move(*word));
    } else {
      return std::nullopt;
    }
  }
}

}  // namespace pantry
