#include "cache_file.hpp"

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process_tree.hpp"
#include "input_states.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t seal_size = 16;

std::string seal_of(std::string_view bytes, Seal seal) {
  static const std::uint64_t version = [] {
    const os::FileStamp own = os::stamp_of(os::own_executable()).value_or(os::FileStamp());
    return quick_hash(fmt::format("{} {}", own.modified_ns, own.size));
  }();
  return fmt::format("{:016x}", quick_hash(bytes) ^ (seal == Seal::of_this_binary ? version : 0));
}

}  // namespace

std::optional<std::string> read_cache_bytes(const std::string& path, Seal seal) {
  try {
    std::string bytes = os::read_file_if_present(path).value_or("");
    if (bytes.size() >= seal_size &&
        bytes.starts_with(seal_of(std::string_view(bytes).substr(seal_size), seal)))
      return std::move(bytes.erase(0, seal_size));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
  return std::nullopt;
}

void write_cache_bytes(const std::string& path, std::string_view bytes, Seal seal) {
  try {
    os::publish_file(path, seal_of(bytes, seal).append(bytes));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

}  // namespace assay::detail
