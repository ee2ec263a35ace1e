// Any list of strings as one line of text. Pantry's files and its protocol are made of such lines.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pantry {

using Words = std::vector<std::string>;

/// Words with spaces between them, each in double quotes if it needs them. It has no line end.
std::string join_words(const Words& words);

/// The reverse. Nothing when a quote is left open.
std::optional<Words> split_words(std::string_view line);

}  // namespace pantry
