// Putting new literals into a source.
#include <algorithm>

#include "assay/snapshot/literal.hpp"
#include "assay/snapshot/source.hpp"

namespace assay::detail {

std::size_t Source::offset_of(std::string_view part) const {
  return static_cast<std::size_t>(part.data() - text_.data());
}

std::string Source::literal_for(std::size_t call, std::string_view value, Charset charset) const {
  const std::string_view indent = calls_[call].indent;
  const std::size_t end = offset_of(calls_[call].value_end);
  const std::size_t nearest = std::min(text_.find('\n', end), text_.rfind('\n'));
  const bool crlf = nearest != std::string::npos && nearest > 0 && text_[nearest - 1] == '\r';
  return write_literal(value, std::string(indent) + (indent.ends_with('\t') ? "\t" : "    "),
                       crlf ? "\r\n" : "\n", is_utf8_ ? charset : Charset::ascii);
}

std::string_view Source::literal_of(std::size_t call) const {
  const Call& found = calls_[call];
  const std::size_t end = offset_of(found.value_end);
  const std::size_t start = found.pieces.empty() ? end : offset_of(found.pieces.front());
  return std::string_view(text_).substr(start, end - start);
}

std::string Source::code() const {
  std::vector<LiteralEdit> blanks;
  blanks.reserve(calls_.size());
  for (std::size_t call = 0; call < calls_.size(); ++call) blanks.push_back({call, "\"\""});
  return rewrite(blanks);
}

bool Source::same_code_as(const Source& other) const { return code() == other.code(); }

std::string Source::rewrite(const std::vector<LiteralEdit>& edits) const {
  std::map<std::size_t, std::string_view> literals;
  for (const LiteralEdit& edit : edits) literals[edit.call] = edit.literal;

  std::string result;
  std::size_t done = 0;
  for (const auto& [index, literal] : literals) {
    const Call& call = calls_[index];
    result.append(text_, done, offset_of(literal_of(index)) - done);
    result.append(call.pieces.empty() ? ", " : "").append(literal);
    // Comments between the pieces of the old literal are the user's.
    for (std::size_t i = 1; i < call.pieces.size(); ++i) {
      const std::string_view gap(call.pieces[i - 1].end(), call.pieces[i].begin());
      if (gap.find('/') != std::string_view::npos) result += gap;
    }
    done = offset_of(call.value_end);
  }
  return result.append(text_, done);
}

}  // namespace assay::detail
