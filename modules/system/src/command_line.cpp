#include "assay/system/command_line.hpp"

#include <algorithm>
#include <utility>

namespace assay::detail::os {

std::string join_command_line(const std::vector<std::string>& words) {
  std::string line = '"' + words.at(0) + '"';
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    line += ' ';
    if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string::npos) {
      line += word;
      continue;
    }
    // Backslashes mean something only before a quote, where they are doubled.
    line += '"';
    std::size_t backslashes = 0;
    for (const char c : word) {
      if (c == '"') line.append(backslashes + 1, '\\');
      backslashes = c == '\\' ? backslashes + 1 : 0;
      line += c;
    }
    line.append(backslashes, '\\').append(1, '"');
  }
  return line;
}

std::vector<std::string> split_command_line(std::string_view line) {
  std::vector<std::string> words;
  for (std::size_t at = 0; (at = line.find_first_not_of(" \t", at)) != std::string_view::npos;) {
    const bool is_program = words.empty();
    std::string& word = words.emplace_back();
    std::size_t backslashes = 0;
    for (bool is_quoted = false; at < line.size(); ++at) {
      const char c = line[at];
      if (!is_quoted && (c == ' ' || c == '\t')) break;
      const std::size_t before =
          std::exchange(backslashes, c == '\\' && !is_program ? backslashes + 1 : 0);
      if (c == '"') word.resize(word.size() - (before + 1) / 2);
      if (c != '"' || before % 2 == 1) {
        word += c;
      } else if (is_quoted && !is_program && line.substr(at).starts_with("\"\"")) {
        word += line[at++];
      } else {
        is_quoted = !is_quoted;
      }
    }
  }
  return words;
}

}  // namespace assay::detail::os
