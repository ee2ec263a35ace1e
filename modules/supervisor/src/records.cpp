#include "assay/supervisor/records.hpp"

#include <algorithm>
#include <cctype>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

constexpr char value_mark = '\x1f';
constexpr char record_end = '\x1e';

}  // namespace

std::vector<Record> parse_records(std::string_view text) {
  std::vector<Record> records;
  const std::vector<std::string_view> parts = split(text, record_end);
  records.reserve(parts.size());
  for (std::string_view record : parts) {
    record.remove_prefix(record.starts_with("\r\n") ? 2 : record.starts_with('\n') ? 1 : 0);
    const std::size_t mark = record.find(value_mark);
    if (mark == std::string_view::npos) continue;
    const std::string_view key = record.substr(0, mark);
    const std::string_view value = record.substr(mark + 1);
    if (!key.ends_with('*')) {
      records.push_back({std::string(key), std::string(value)});
      continue;
    }
    // A generator expression may have made a list.
    std::vector<std::string> items;
    append_items(items, value);
    for (std::string& item : items) {
      records.push_back({std::string(key.substr(0, mark - 1)), std::move(item)});
    }
  }
  return records;
}

std::optional<std::vector<Record>> read_whole_records(const std::string& file) {
  const std::string text = os::read_file_if_present(file).value_or("");
  std::vector<Record> records = parse_records(text);
  if (value_of(records, "whole") != "TRUE" || text.find('\0') != std::string::npos)
    return std::nullopt;
  return records;
}

std::string write_records(const std::vector<Record>& records) {
  std::string text;
  for (const Record& record : records) {
    text += fmt::format("{}{}{}{}\n", record.key, value_mark, record.value, record_end);
  }
  return text;
}

std::vector<std::string> values_of(const std::vector<Record>& records, std::string_view key) {
  std::vector<std::string> found;
  for (const Record& record : records) {
    if (record.key == key) found.push_back(record.value);
  }
  return found;
}

std::string value_of(const std::vector<Record>& records, std::string_view key) {
  const auto found = std::ranges::find(records.rbegin(), records.rend(), key, &Record::key);
  return found != records.rend() ? found->value : "";
}

void append_items(std::vector<std::string>& items, std::string_view list) {
  std::string item;
  int brackets = 0;
  for (std::size_t i = 0; i <= list.size(); ++i) {
    if (i == list.size() || (list[i] == ';' && brackets == 0)) {
      if (!item.empty()) items.push_back(std::exchange(item, {}));
      continue;
    }
    if (list.substr(i).starts_with("\\;")) ++i;
    brackets += list[i] == '[' ? 1 : list[i] == ']' ? -1 : 0;
    item += list[i];
  }
}

std::vector<std::string> items_of(const std::vector<Record>& records, std::string_view key) {
  std::vector<std::string> items;
  for (const Record& record : records) {
    if (record.key == key) append_items(items, record.value);
  }
  return items;
}

bool is_on(std::string_view value) {
  std::string upper(value);
  for (char& c : upper) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return upper == "1" || upper == "ON" || upper == "YES" || upper == "TRUE" || upper == "Y";
}

void fields(Archive& archive, Record& record) {
  archive.field("key", record.key);
  archive.field("value", record.value);
}

}  // namespace assay::detail
