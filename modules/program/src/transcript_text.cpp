#include "transcript_text.hpp"

#include <algorithm>
#include <iterator>
#include <list>
#include <unordered_map>

#include "assay/base/encoding.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "expected_line.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t unmatched = std::string::npos;

/// cram passes these files, having found nothing in them to run.
void refuse_hidden_commands(std::string_view text, const std::vector<Transcript::Line>& prose) {
  if (text.find('\0') != std::string_view::npos) {
    throw Error("it has NUL bytes and no commands; if it is UTF-16, save it as UTF-8");
  }
  if (text.find(std::string("\r").append(command_prefix)) != std::string_view::npos) {
    throw Error("its lines end in a carriage return alone; save it with LF or CRLF line ends");
  }
  for (const Transcript::Line& line : prose) {
    const std::size_t start = line.text.find_first_not_of(" \t\xc2\xa0");
    if (start > 0 && start < line.text.size() && line.text.substr(start).starts_with("$ ")) {
      throw error("it has no commands; if line {} is one, indent it with exactly two spaces",
                  line.number);
    }
  }
}

constexpr std::string_view redaction_prefix = "#assay redact ";

RedactionRule redaction_in(const Transcript::Line& line) try {
  const std::string_view rule = line.text.substr(redaction_prefix.size());
  const std::size_t arrow = rule.rfind(" =>");
  if (arrow == std::string_view::npos || trim(rule.substr(0, arrow)).empty()) {
    throw error("a redaction is `{}PATTERN => REPLACEMENT`", redaction_prefix);
  }
  return {trim(rule.substr(0, arrow)), trim(rule.substr(arrow + 3))};
} catch (const Error& problem) {
  throw error("line {}: {}", line.number, problem.what());
}

/// For each output line, the index of the expected line that stands for it, or `unmatched`.
std::vector<std::size_t> pair_lines(const std::vector<Transcript::Line>& written,
                                    std::vector<ExpectedLine>& expected,
                                    const std::vector<std::string>& output) {
  std::vector<std::size_t> partner(output.size(), unmatched);
  std::size_t start = 0;
  std::size_t expected_end = expected.size();
  std::size_t output_end = output.size();
  for (; start < std::min(expected_end, output_end) && expected[start].accepts(output[start]);
       ++start) {
    partner[start] = start;
  }
  while (start < std::min(expected_end, output_end) &&
         expected[expected_end - 1].accepts(output[output_end - 1])) {
    partner[--output_end] = --expected_end;
  }

  // Between those, lines may have moved: each takes its own text, or else the next free pattern.
  std::unordered_multimap<std::string, std::size_t> literals;
  std::list<std::size_t> patterns;
  for (std::size_t index = start; index < expected_end; ++index) {
    if (expected[index].is_pattern()) {
      patterns.push_back(index);
    } else {
      literals.emplace(literal_meaning(written[index].text), index);
    }
  }
  // The bound keeps thousands of patterns that no longer match from costing their square.
  const std::size_t most_tries = std::max<std::size_t>(32, 2'000'000 / (output_end - start + 1));
  for (std::size_t index = start; index < output_end; ++index) {
    if (const auto literal = literals.extract(literal_meaning(output[index]))) {
      partner[index] = literal.mapped();
      continue;
    }
    auto pattern = patterns.begin();
    for (std::size_t tries = 0; pattern != patterns.end() && tries < most_tries;
         ++pattern, ++tries) {
      if (!expected[*pattern].accepts(output[index])) continue;
      partner[index] = *pattern;
      patterns.splice(patterns.end(), patterns, patterns.begin(), pattern);
      patterns.pop_front();
      break;
    }
  }
  return partner;
}

}  // namespace

Transcript::Transcript(std::string_view text) : steps_(1) {
  if (text.starts_with(byte_order_mark)) byte_order_mark_ = byte_order_mark;
  text.remove_prefix(byte_order_mark_.size());
  // In any other file a carriage return is part of its line, as it is to cram.
  const bool crlf = text.substr(0, text.find('\n')).ends_with('\r');
  line_end_ = crlf ? "\r\n" : "\n";

  int number = 0;
  for (const std::string_view content : lines(text)) {
    const auto offset = static_cast<std::size_t>(content.data() - text.data());
    Line line{content, text.substr(offset, content.size() + 1), ++number};
    if (crlf && content.ends_with('\r')) line.text.remove_suffix(1);

    if (line.text.starts_with(command_prefix)) {
      steps_.push_back({.command = {line}});
    } else if (line.text.starts_with(continuation_prefix)) {
      (steps_.size() > 1 ? steps_.back().command : steps_.back().prose).push_back(line);
    } else {
      const bool indented = line.text.starts_with(transcript_indent);
      (indented ? steps_.back().expected : steps_.back().prose).push_back(line);
      if (line.text.starts_with(redaction_prefix))
        steps_.back().redactions.push_back(redaction_in(line));
    }
  }
  if (steps_.size() == 1) refuse_hidden_commands(text, steps_[0].prose);
}

const Transcript::Line* Transcript::command_with_carriage_return() const {
  for (const Step& step : steps_) {
    for (const Line& line : step.command) {
      if (line.text.ends_with('\r')) return &line;
    }
  }
  return nullptr;
}

std::string Transcript::script(std::string_view marker) const {
  std::string script;
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    for (const Line& line : index == 0 ? steps_[0].prose : steps_[index].command) {
      if (!line.text.starts_with(transcript_indent)) continue;
      script.append(line.text.substr(command_prefix.size())).append("\n");
    }
    script += fmt::format("echo {} {} $?\n", marker, index);
  }
  return script;
}

std::vector<StepOutput> Transcript::split_output(std::string_view output, std::string_view marker) {
  std::vector<StepOutput> outputs(1);
  for (std::size_t at = 0; (at = output.find(marker)) != std::string_view::npos;) {
    const std::string_view report = output.substr(at, output.find('\n', at) - at);
    outputs.back().bytes += output.substr(0, at);
    output.remove_prefix(std::min(output.size(), at + report.size() + 1));

    // `set -x` shows a marker twice, and `set -v` shows it unexpanded first.
    const std::vector<std::string_view> words = split(trim(report), ' ');
    const auto step = words.size() == 3 ? parse_unsigned(words[1]) : std::nullopt;
    const auto status = step ? parse_unsigned(words[2]) : std::nullopt;
    if (!status || *step + 2 == outputs.size()) continue;
    if (*step + 1 != outputs.size()) return outputs;
    outputs.back().status = static_cast<int>(*status);
    outputs.emplace_back();
  }
  outputs.back().bytes += output;
  return outputs;
}

Transcript::Rewrite Transcript::rewrite(const std::vector<StepOutput>& outputs,
                                        const std::vector<std::string>& changing_paths) const {
  Rewrite result{std::string(byte_order_mark_), {}};
  const auto add = [&](std::string_view raw) {
    // Only the file's last line can lack its end.
    if (result.text.size() > byte_order_mark_.size() && !result.text.ends_with('\n')) {
      result.text += line_end_;
    }
    result.text += raw;
  };

  std::vector<RedactionRule> rules;
  Numbering numbering;
  const auto redacted = [&](std::string bytes) {
    for (const RedactionRule& rule : rules) bytes = rule.apply(bytes, numbering);
    return bytes;
  };

  for (std::size_t index = 0; index < steps_.size(); ++index) {
    const Step& step = steps_[index];
    std::vector<std::string> output =
        spell_output(redacted(outputs.at(index).bytes), outputs[index].status.value_or(0));
    rules.insert(rules.end(), step.redactions.begin(), step.redactions.end());
    const std::size_t before_prose = output.size();
    if (index + 1 == steps_.size() && index + 1 < outputs.size()) {
      std::ranges::move(spell_output(redacted(outputs[index + 1].bytes), 0),
                        std::back_inserter(output));
    }
    std::vector<ExpectedLine> expected;
    expected.reserve(step.expected.size());
    for (const Line& line : step.expected) expected.emplace_back(line.text);
    const std::vector<std::size_t> partner = pair_lines(step.expected, expected, output);
    const auto add_output = [&](std::size_t at, std::size_t end) {
      for (; at < end; ++at) {
        partner[at] == unmatched
            ? add(expectation_for(output[at], changing_paths).append(line_end_))
            : add(step.expected[partner[at]].raw);
      }
    };

    for (const Line& line : step.command) add(line.raw);
    add_output(0, before_prose);
    for (const Line& line : step.prose) add(line.raw);
    add_output(before_prose, output.size());

    for (std::size_t at = 0; at < expected.size(); ++at) {
      if (expected[at].complaint().empty()) continue;
      result.complaints.push_back(
          fmt::format("line {}: {}", step.expected[at].number, expected[at].complaint()));
    }
  }
  return result;
}

}  // namespace assay::detail
