#include "json_path.hpp"

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"

namespace assay::detail {

JsonPath::JsonPath(std::string_view path) {
  std::string_view rest = path;
  const auto take = [&](std::string_view start) {
    const bool is_there = rest.starts_with(start);
    if (is_there) rest.remove_prefix(start.size());
    return is_there;
  };
  const auto take_until = [&](std::string_view ends) {
    const std::string_view taken = rest.substr(0, rest.find_first_of(ends));
    rest.remove_prefix(taken.size());
    return std::string(taken);
  };
  const auto require = [&](bool holds, std::string_view what) {
    if (holds) return;
    throw error("the JSON path '{}' needs {} at character {}", path, what,
                path.size() - rest.size() + 1);
  };
  require(!path.empty(), "a name");
  if (rest == "$" || rest.starts_with("$.") || rest.starts_with("$[")) take("$");
  while (!rest.empty()) {
    const bool is_start = rest.size() == path.size();
    Step step = {take("..")};
    if (!take("[")) {
      require(step.at_any_depth || take(".") || is_start, "a . or a [");
      const std::string name = take_until(".[]");
      require(!name.empty(), "a name");
      if (name != "*") step.place = {false, name};
    } else {
      if (const std::string_view mark = rest.substr(0, 1); take("\"") || take("'")) {
        step.place = {false, take_until(mark)};
        require(take(mark), "a closing quote");
      } else if (!take("*")) {
        const auto index = parse_unsigned(take_until("]"));
        require(index.has_value(), "an index, a * or a quoted name");
        step.place = {true, std::to_string(*index)};
      }
      require(take("]"), "a ]");
    }
    steps_.push_back(std::move(step));
  }
}

bool JsonPath::matches(std::size_t step, const std::vector<JsonPlace>& places,
                       std::size_t place) const {
  if (step == steps_.size() || place == places.size()) {
    return step == steps_.size() && place == places.size();
  }
  const auto& [at_any_depth, wanted] = steps_[step];
  return ((!wanted || *wanted == places[place]) && matches(step + 1, places, place + 1)) ||
         (at_any_depth && matches(step, places, place + 1));
}

}  // namespace assay::detail
