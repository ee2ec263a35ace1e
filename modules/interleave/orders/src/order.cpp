#include "assay/interleave/order.hpp"

#include <charconv>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"

namespace assay::detail::interleave {
namespace {

std::string hex_list(const std::vector<std::uint64_t>& numbers) {
  std::string text;
  for (const std::uint64_t number : numbers)
    text += fmt::format("{}{:x}", text.empty() ? "" : ".", number);
  return text;
}

/// Nothing unless each is a number up to `most`.
std::optional<std::vector<std::uint64_t>> numbers_in(std::string_view list, std::uint64_t most) {
  std::vector<std::uint64_t> numbers;
  for (const std::string_view word : split(list, '.')) {
    const char* const end = word.data() + word.size();
    const auto read = std::from_chars(word.data(), end, numbers.emplace_back(), 16);
    if (read.ec != std::errc() || read.ptr != end || numbers.back() > most) return std::nullopt;
  }
  return numbers;
}

}  // namespace

// The patience, "-" and each switch, and for a property "@", its example or 0, and its draws.
std::string code_of(const Order& order) {
  std::string code = std::to_string(order.settings.patience);
  for (const Switch& one : order.switches)
    code += "-" + hex_list({one.thread, one.site, one.visit, one.to});
  if (!order.input) return code;
  std::vector<std::uint64_t> numbers = draws_in(order.input->script);
  numbers.insert(numbers.begin(), order.input->example ? *order.input->example + 1 : 0);
  return code + "@" + hex_list(numbers);
}

Order order_from_code(std::string_view code) {
  const auto require = [&](bool holds) {
    if (!holds)
      throw error("'{}' is no schedule. Copy one whole from a failure's rerun line", code);
  };
  const std::vector<std::string_view> halves = split(code, '@');
  const std::vector<std::string_view> parts = split(halves.front(), '-');
  const auto patience = numbers_in(parts.front(), most_patience);
  require(halves.size() <= 2 && patience && patience->size() == 1);
  Order order{.settings = {.patience = static_cast<int>(patience->front())}};
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const auto numbers = numbers_in(parts[i], UINT32_MAX);
    require(numbers && numbers->size() == 4);
    const auto at = [&](std::size_t index) {
      return static_cast<std::uint32_t>((*numbers)[index]);
    };
    order.switches.push_back({at(0), at(1), at(2), at(3)});
  }
  if (halves.size() == 1) return order;
  const auto numbers = numbers_in(halves.back(), UINT64_MAX);
  require(numbers.has_value());
  order.input = {.is_scripted = true, .script = script_of({numbers->begin() + 1, numbers->end()})};
  if (numbers->front() != 0) order.input->example = static_cast<std::size_t>(numbers->front() - 1);
  return order;
}

void fields(Archive& archive, Switch& one) {
  archive.field("thread", one.thread);
  archive.field("site", one.site);
  archive.field("visit", one.visit);
  archive.field("to", one.to);
}

void fields(Archive& archive, CaseOrder& input) {
  archive.field("seed", input.seed);
  archive.field("number", input.number);
  archive.field("is_scripted", input.is_scripted);
  archive.sparse("example", input.example);
  std::string script = bytes_of(input.script.data(), input.script.size());
  archive.field("script", script);
  input.script.resize(script.size() / sizeof(TraceToken));
  read_bytes(script, input.script.data());
  archive.field("is_attempt", input.is_attempt);
}

void fields(Archive& archive, Order& order) {
  std::string settings = bytes_of(&order.settings);
  archive.field("settings", settings);
  read_bytes(settings, &order.settings);
  archive.field("switches", order.switches);
  archive.field("racy_sites", order.racy_sites);
  archive.sparse("input", order.input);
}

}  // namespace assay::detail::interleave
