// The only file that includes nlohmann_json, which is slow to compile.
#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"

namespace assay::detail {
namespace {

using Json = nlohmann::ordered_json;

/// Far above real use: a subtest costs two levels.
constexpr int deepest_json = 256;

class JsonWriter final : public Archive {
 public:
  explicit JsonWriter(Json& root) : at_(&root) {}

 private:
  void scalar(std::string& value) override { *at_ = value; }
  void scalar(std::int64_t& value) override { *at_ = value; }
  void scalar(double& value) override { *at_ = value; }
  void scalar(bool& value) override { *at_ = value; }
  void exact(std::string& value) override {
    if (is_utf8(value)) return scalar(value);
    std::string hex;
    hex.reserve(2 * value.size());
    for (const char c : value) {
      constexpr std::string_view digits = "0123456789abcdef";
      hex += digits[static_cast<unsigned char>(c) / 16];
      hex += digits[static_cast<unsigned char>(c) % 16];
    }
    (*at_)["hex"] = std::move(hex);
  }
  void named(std::size_t& index, std::span<const std::string_view> names) override {
    *at_ = std::string(names[index]);
  }
  void member(std::string_view key, bool present, Step value) override {
    if (!present) return;
    Json written;
    into(written, value);
    // Appending skips the search for an equal key; a record has none.
    auto& members = at_->get_ref<Json::object_t&>();
    members.emplace_back(std::string(key), std::move(written));
  }
  void object(Step members) override {
    constexpr std::size_t most_fields = 32;  // Growing would copy every value, as keys are const.
    *at_ = Json::object();
    at_->get_ref<Json::object_t&>().reserve(most_fields);
    members();
  }
  void list(std::size_t size, FunctionRef<void(std::size_t)> item) override {
    *at_ = Json::array();
    for (std::size_t i = 0; i < size; ++i) into(at_->emplace_back(), [&] { item(i); });
  }
  void dictionary(const std::vector<std::string>& keys,
                  FunctionRef<void(const std::string&)> entry) override {
    object([&] {
      for (const std::string& key : keys) member(key, true, [&] { entry(key); });
    });
  }

  void into(Json& node, Step write) {
    Json* const outer = std::exchange(at_, &node);
    write();
    at_ = outer;
  }

  Json* at_;
};

/// Takes its strings out of the document, which may be large.
class JsonReader final : public Archive {
 public:
  explicit JsonReader(nlohmann::json& root) : at_(&root) {}

 private:
  void scalar(std::string& value) override {
    expect(at_->is_string(), "a string");
    value = std::move(at_->get_ref<std::string&>());
  }
  void scalar(std::int64_t& value) override {
    expect(at_->is_number_integer(), "a whole number");
    value = at_->get<std::int64_t>();
  }
  void scalar(double& value) override {
    expect(at_->is_number(), "a number");
    value = at_->get<double>();
  }
  void scalar(bool& value) override {
    expect(at_->is_boolean(), "true or false");
    value = at_->get<bool>();
  }
  void exact(std::string& value) override {
    if (!at_->is_object()) return scalar(value);
    expect(at_->contains("hex"), "a string or {\"hex\": ...}");
    std::string hex;
    field("hex", hex);
    expect(hex.size() % 2 == 0, "pairs of hexadecimal digits");
    value.resize(hex.size() / 2);
    for (std::size_t i = 0; i < value.size(); ++i) {
      unsigned char byte = 0;
      const char* pair = hex.data() + 2 * i;
      expect(std::from_chars(pair, pair + 2, byte, 16).ptr == pair + 2, "hexadecimal digits");
      value[i] = static_cast<char>(byte);
    }
  }
  void named(std::size_t& index, std::span<const std::string_view> names) override {
    std::string name;
    scalar(name);
    index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (index == names.size()) expect(false, "one of " + join({names.begin(), names.end()}, ", "));
  }
  void member(std::string_view key, bool /*present*/, Step value) override {
    const auto found = at_->find(key);
    if (found != at_->end() && !found->is_null()) from(*found, key, value);
  }
  void object(Step members) override {
    expect(at_->is_object(), "an object");
    members();
  }
  void list(std::size_t /*size*/, FunctionRef<void(std::size_t)> item) override {
    expect(at_->is_array(), "an array");
    for (std::size_t i = 0; i < at_->size(); ++i)
      from((*at_)[i], std::to_string(i), [&] { item(i); });
  }
  void dictionary(const std::vector<std::string>& /*keys*/,
                  FunctionRef<void(const std::string&)> entry) override {
    expect(at_->is_object(), "an object");
    for (auto it = at_->begin(); it != at_->end(); ++it)
      from(*it, it.key(), [&] { entry(it.key()); });
  }

  void from(nlohmann::json& node, std::string_view step, Step read) {
    if (path_.size() >= deepest_json)
      throw error("the JSON is nested more than {} deep", deepest_json);
    nlohmann::json* const outer = std::exchange(at_, &node);
    path_.push_back(step);
    read();
    path_.pop_back();
    at_ = outer;
  }
  void expect(bool holds, std::string_view what) const {
    if (!holds) throw error("/{} should be {}", join({path_.begin(), path_.end()}, "/"), what);
  }

  nlohmann::json* at_;
  std::vector<std::string_view> path_;
};

}  // namespace

std::string write_json(Visit visit) {
  Json root;
  JsonWriter writer(root);
  visit(writer);
  return root.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void read_json(std::string_view text, Visit visit) {
  nlohmann::json root;
  try {
    root = nlohmann::json::parse(text.data(), text.data() + text.size());
  } catch (const nlohmann::json::exception& failed) {
    constexpr std::size_t longest = 200;
    const std::string_view reason = failed.what();
    throw error("not JSON: {}", reason.substr(reason.find("] ") + 2, longest));
  }
  JsonReader reader(root);
  visit(reader);
}

}  // namespace assay::detail
