// How CMake tells Assay what was declared: as `key US value RS`, so that any text, generator
// expressions' too, arrives as it is. A key that ends in `*` has a CMake list, a record an item.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

class Archive;

struct Record {
  std::string key;
  std::string value;
};
void fields(Archive& archive, Record& record);

std::vector<Record> parse_records(std::string_view text);
/// The records of a file that CMake wrote. Nothing when it is missing, cut short or has a gap.
std::optional<std::vector<Record>> read_whole_records(const std::string& file);
std::string write_records(const std::vector<Record>& records);
std::vector<std::string> values_of(const std::vector<Record>& records, std::string_view key);
/// The last value of `key`, or empty.
std::string value_of(const std::vector<Record>& records, std::string_view key);

/// Adds the items of a CMake list that are not empty.
void append_items(std::vector<std::string>& items, std::string_view list);
/// The items of every value of `key`, as CTest adds up a property that is a list.
std::vector<std::string> items_of(const std::vector<Record>& records, std::string_view key);
/// As CMake reads a boolean.
bool is_on(std::string_view value);

}  // namespace assay::detail
