// Keys and values, and the file that keeps them: a line of two words for each entry.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <map>
#include <string>

namespace pantry {

using Store = std::map<std::string, std::string>;

/// These four throw std::runtime_error when they cannot read or write, or on a malformed line.
Store read(std::istream& in);
void write(const Store& store, std::ostream& out);
/// A missing file is an empty store.
Store load(const std::filesystem::path& file);
/// If it fails, the file is as it was.
void save(const Store& store, const std::filesystem::path& file);

}  // namespace pantry
