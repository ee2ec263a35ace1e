// A file in the build folder that only saves work. It starts with a hash of the rest, so that what
// a power cut, a full disk or another version of Assay has left is never believed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assay/outcome/archive.hpp"

namespace assay::detail {

/// Nothing when it is missing, unreadable or damaged.
std::optional<std::string> read_cache_bytes(const std::string& path);
/// Failing to write it costs only time, and is no error.
void write_cache_bytes(const std::string& path, std::string_view bytes);

template <class T>
std::optional<T> read_cache(const std::string& path) {
  const std::optional<std::string> bytes = read_cache_bytes(path);
  return bytes ? std::optional(from_binary<T>(*bytes)) : std::nullopt;
}

template <class T>
void write_cache(const std::string& path, const T& record) {
  write_cache_bytes(path, to_binary(record));
}

}  // namespace assay::detail
