// The parser's own tree would round long numbers and drop repeated keys, and so hide a change. This
// one keeps each number as it was spelt.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "assay/base/format.hpp"
#include "assay/snapshot/check.hpp"
#include "assay/snapshot/replacement.hpp"
#include "json_path.hpp"

namespace assay {
namespace detail {
namespace {

using Json = nlohmann::json;

struct JsonNode {
  std::string key;
  std::string text;  ///< Of a scalar as JSON; else "{" or "[".
  std::vector<JsonNode> children = {};
};

std::string json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

class JsonReader final : public Json::json_sax_t {
 public:
  JsonNode read(const std::string& json) && {
    // The parser would take a zero byte for the end.
    if (json.find('\0') != std::string::npos)
      throw Error("as_json was given text with a zero byte");
    Json::sax_parse(json, this);
    return std::move(open_.front().children.front());
  }

  bool null() override { return add("null"); }
  bool boolean(bool value) override { return add(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override {
    return add(value == 0 ? "-0" : std::to_string(value));
  }
  bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& spelling) override {
    std::string text = spelling;
    std::ranges::replace(text, ',', '.');  // The parser has put in the locale's decimal point.
    return add(std::move(text));
  }
  bool string(string_t& value) override { return add(json_string(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(string_t& name) override { return key_ = std::move(name), true; }
  bool start_object(std::size_t /*size*/) override { return start("{"); }
  bool start_array(std::size_t /*size*/) override { return start("["); }
  bool end_object() override {
    std::ranges::stable_sort(open_.back().children, {}, &JsonNode::key);
    return end_array();
  }
  bool end_array() override {
    open_[open_.size() - 2].children.push_back(std::move(open_.back()));
    open_.pop_back();
    return true;
  }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const Json::exception& problem) override {
    const std::string_view reason = problem.what();
    throw error("as_json was given malformed JSON: {}", reason.substr(reason.find("] ") + 2));
  }

 private:
  bool add(std::string text) {
    open_.back().children.push_back({std::exchange(key_, {}), std::move(text)});
    return true;
  }
  bool start(std::string bracket) {
    constexpr std::size_t deepest = 1000;
    if (open_.size() > deepest)
      throw error("as_json was given JSON nested over {} levels deep", deepest);
    open_.push_back({std::exchange(key_, {}), std::move(bracket)});
    return true;
  }

  std::vector<JsonNode> open_ = std::vector<JsonNode>(1);
  std::string key_;
};

struct JsonWriter {
  std::vector<std::pair<JsonPath, ReplacementText>> rules;
  Numbering numbering;
  std::vector<JsonPlace> places;
  std::string text;

  void write(const JsonNode& node) {
    for (const auto& [path, replacement] : rules) {
      if (!path.matches(places)) continue;
      JsonWriter hidden;
      hidden.write(node);
      const std::string_view match = hidden.text;
      text += json_string(replacement.for_match({&match, 1}, numbering));
      return;
    }
    text += node.text;
    const bool is_array = node.text == "[";
    if (!is_array && node.text != "{") return;
    for (std::size_t index = 0; index < node.children.size(); ++index) {
      const JsonNode& child = node.children[index];
      places.push_back({is_array, is_array ? std::to_string(index) : child.key});
      start_line(index > 0 ? "," : "");
      if (!is_array) text += json_string(child.key) + ": ";
      write(child);
      places.pop_back();
    }
    if (!node.children.empty()) start_line("");
    text += is_array ? ']' : '}';
  }

  void start_line(std::string_view after) {
    text.append(after).append("\n").append(2 * places.size(), ' ');
  }
};

}  // namespace
}  // namespace detail

JsonSnapshot JsonSnapshot::redact(std::string path, std::string replacement) const {
  JsonSnapshot copy = *this;
  copy.rules_.emplace_back(std::move(path), std::move(replacement));
  return copy;
}

std::string JsonSnapshot::text() const {
  detail::JsonWriter writer;
  for (const auto& [path, replacement] : rules_) {
    writer.rules.emplace_back(detail::JsonPath(path), detail::ReplacementText(replacement, 0));
  }
  writer.write(detail::JsonReader().read(json_));
  return std::move(writer.text);
}

}  // namespace assay
