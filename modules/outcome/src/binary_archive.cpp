// Fields in their order, with no names: a number is seven bits a byte, and all else is built on it.
#include <bit>

#include "assay/base/error.hpp"
#include "assay/outcome/archive.hpp"

namespace assay::detail {
namespace {

constexpr unsigned more_bit = 0x80;

class BinaryWriter final : public Archive {
 public:
  std::string written;

 private:
  void number(std::uint64_t value) {
    for (; value >= more_bit; value >>= 7) written += static_cast<char>(value | more_bit);
    written += static_cast<char>(value);
  }
  void text(std::string_view value) {
    number(value.size());
    written += value;
  }

  void scalar(std::string& value) override { text(value); }
  void scalar(std::int64_t& value) override { number(static_cast<std::uint64_t>(value)); }
  void scalar(double& value) override { number(std::bit_cast<std::uint64_t>(value)); }
  void scalar(bool& value) override { number(value ? 1 : 0); }
  void exact(std::string& value) override { text(value); }
  void named(std::size_t& index, std::span<const std::string_view> /*names*/) override {
    number(index);
  }
  void member(std::string_view /*key*/, bool present, Step value) override {
    scalar(present);
    if (present) value();
  }
  void object(Step members) override { members(); }
  void list(std::size_t size, FunctionRef<void(std::size_t)> item) override {
    number(size);
    for (std::size_t i = 0; i < size; ++i) item(i);
  }
  void dictionary(const std::vector<std::string>& keys,
                  FunctionRef<void(const std::string&)> entry) override {
    number(keys.size());
    for (const std::string& key : keys) {
      text(key);
      entry(key);
    }
  }
};

class BinaryReader final : public Archive {
 public:
  explicit BinaryReader(std::string_view bytes) : rest_(bytes) {}

  static void check(bool holds) {
    if (!holds) throw Error("a record is damaged, or was written by another version of Assay");
  }
  bool at_end() const { return rest_.empty(); }

 private:
  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      check(!rest_.empty() && shift < 64);
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & ~more_bit} << shift;
      if (byte < more_bit) return value;
    }
  }

  void scalar(std::string& value) override {
    const std::uint64_t size = number();
    check(size <= rest_.size());
    value = rest_.substr(0, size);
    rest_.remove_prefix(size);
  }
  void scalar(std::int64_t& value) override { value = static_cast<std::int64_t>(number()); }
  void scalar(double& value) override { value = std::bit_cast<double>(number()); }
  void scalar(bool& value) override { value = number() != 0; }
  void exact(std::string& value) override { scalar(value); }
  void named(std::size_t& index, std::span<const std::string_view> names) override {
    index = number();
    check(index < names.size());
  }
  void member(std::string_view /*key*/, bool /*present*/, Step value) override {
    if (number() != 0) value();
  }
  void object(Step members) override {
    constexpr int deepest = 256;
    check(++depth_ < deepest);
    members();
    --depth_;
  }
  void list(std::size_t /*size*/, FunctionRef<void(std::size_t)> item) override {
    for (std::size_t i = 0, size = number(); i < size; ++i) item(i);
  }
  void dictionary(const std::vector<std::string>& /*keys*/,
                  FunctionRef<void(const std::string&)> entry) override {
    for (std::uint64_t left = number(); left > 0; --left) {
      std::string key;
      scalar(key);
      entry(key);
    }
  }

  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

std::string write_binary(Visit visit) {
  BinaryWriter writer;
  visit(writer);
  return std::move(writer.written);
}

void read_binary(std::string_view bytes, Visit visit) {
  BinaryReader reader(bytes);
  visit(reader);
  BinaryReader::check(reader.at_end());
}

}  // namespace assay::detail
