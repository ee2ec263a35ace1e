// A file in the build folder that only saves work. It starts with a hash of the rest, so that what
// a power cut, a full disk or another version of Assay has left is never believed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assay/base/error.hpp"
#include "assay/outcome/archive.hpp"

namespace assay::detail {

/// Whether only this very file of the assay binary believes it, or one in another build too.
enum class Seal { of_this_binary, of_any_binary };

/// Nothing when it is missing, unreadable or damaged.
std::optional<std::string> read_cache_bytes(const std::string& path,
                                            Seal seal = Seal::of_this_binary);
/// Failing to write it costs only time, and is no error.
void write_cache_bytes(const std::string& path, std::string_view bytes,
                       Seal seal = Seal::of_this_binary);

template <class T>
std::optional<T> read_cache(const std::string& path, Seal seal = Seal::of_this_binary) try {
  const std::optional<std::string> bytes = read_cache_bytes(path, seal);
  return bytes ? std::optional(from_binary<T>(*bytes)) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

template <class T>
void write_cache(const std::string& path, const T& record, Seal seal = Seal::of_this_binary) {
  write_cache_bytes(path, to_binary(record), seal);
}

}  // namespace assay::detail
