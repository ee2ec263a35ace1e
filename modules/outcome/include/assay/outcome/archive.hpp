// A record lists its fields once, in `void fields(Archive&, Record&)`, and so gets both its JSON
// (for storing) and a compact binary form (between the processes of one build).
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "assay/base/function_ref.hpp"

namespace assay::detail {

class Archive {
 public:
  virtual ~Archive() = default;

  /// A field that is always written. A reader leaves a missing one as it is.
  template <class T>
  void field(std::string_view key, T& value) {
    member(key, true, [&] { visit(value); });
  }
  /// A field that is left out when it is empty, zero or false.
  template <class T>
  void sparse(std::string_view key, T& value) {
    member(key, is_set(value), [&] { visit(value); });
  }
  /// Any bytes, kept exactly: JSON has `{"hex": "..."}` where they are not UTF-8.
  void bytes(std::string_view key, std::optional<std::string>& value) {
    member(key, value.has_value(), [&] { exact(value ? *value : value.emplace()); });
  }
  /// An enumerator, by its name. `names` is in the order of the enumeration.
  template <class Enum>
  void choice(std::string_view key, Enum& value, std::span<const std::string_view> names) {
    auto index = static_cast<std::size_t>(value);
    member(key, true, [&] { named(index, names); });
    value = static_cast<Enum>(index);
  }

  template <class T>
  void visit(T& value) {
    if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, bool> ||
                  std::is_same_v<T, double>) {
      scalar(value);
    } else if constexpr (std::is_integral_v<T>) {
      auto wide = static_cast<std::int64_t>(value);
      scalar(wide);
      value = static_cast<T>(wide);
    } else {
      object([&] { fields(*this, value); });
    }
  }
  template <class T>
  void visit(std::optional<T>& value) {
    visit(value ? *value : value.emplace());
  }
  template <class T>
  void visit(std::vector<T>& items) {
    list(items.size(),
         [&](std::size_t i) { visit(i < items.size() ? items[i] : items.emplace_back()); });
  }
  template <class T>
  void visit(std::map<std::string, T>& entries) {
    std::vector<std::string> keys;
    keys.reserve(entries.size());
    for (const auto& entry : entries) keys.push_back(entry.first);
    dictionary(keys, [&](const std::string& key) { visit(entries[key]); });
  }

 protected:
  using Step = FunctionRef<void()>;
  virtual void scalar(std::string& value) = 0;
  virtual void scalar(std::int64_t& value) = 0;
  virtual void scalar(double& value) = 0;
  virtual void scalar(bool& value) = 0;
  virtual void exact(std::string& value) = 0;
  virtual void named(std::size_t& index, std::span<const std::string_view> names) = 0;
  virtual void member(std::string_view key, bool present, Step value) = 0;
  virtual void object(Step members) = 0;
  virtual void list(std::size_t size, FunctionRef<void(std::size_t)> item) = 0;
  virtual void dictionary(const std::vector<std::string>& keys,
                          FunctionRef<void(const std::string&)> entry) = 0;

 private:
  template <class T>
  static bool is_set(const T& value) {
    if constexpr (requires { value.empty(); }) {
      return !value.empty();
    } else {
      return static_cast<bool>(value);
    }
  }
};

using Visit = FunctionRef<void(Archive&)>;
std::string write_json(Visit visit);
/// Throws Error, naming the field or the place, for text that is malformed or of the wrong shape.
void read_json(std::string_view text, Visit visit);
std::string write_binary(Visit visit);
/// Throws Error for bytes that `write_binary` did not make.
void read_binary(std::string_view bytes, Visit visit);

/// For a record that holds no pointer, between the processes of one build.
template <class T>
std::string bytes_of(const T* items, std::size_t count = 1) {
  return {reinterpret_cast<const char*>(items), count * sizeof(T)};
}

template <class T>
void read_bytes(std::string_view bytes, T* items) {
  bytes.copy(reinterpret_cast<char*>(items), bytes.size());
}

// Writers change nothing, so the casts below are safe.

/// One line, with no line end.
template <class T>
std::string to_json(const T& record) {
  return write_json([&](Archive& archive) { archive.visit(const_cast<T&>(record)); });
}
template <class T>
T from_json(std::string_view text) {
  T record{};
  read_json(text, [&](Archive& archive) { archive.visit(record); });
  return record;
}
template <class T>
std::string to_binary(const T& record) {
  return write_binary([&](Archive& archive) { archive.visit(const_cast<T&>(record)); });
}
template <class T>
T from_binary(std::string_view bytes) {
  T record{};
  read_binary(bytes, [&](Archive& archive) { archive.visit(record); });
  return record;
}

}  // namespace assay::detail
