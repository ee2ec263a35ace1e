#include "snapshot_sources.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "assay/snapshot/naming.hpp"
#include "assay/system/files.hpp"
#include "inputs.hpp"

namespace assay::detail {
namespace {

bool names_a_source(std::string_view text) {
  constexpr std::size_t longest_path = 4096;
  constexpr std::array endings = {".cpp", ".cc", ".cxx", ".c++", ".C",   ".cppm", ".hpp",
                                  ".h",   ".hh", ".hxx", ".ipp", ".inl", ".inc",  ".tpp"};
  return text.size() > 2 && text.size() < longest_path &&
         std::ranges::any_of(endings, [&](const char* ending) { return text.ends_with(ending); });
}

}  // namespace

std::vector<SnapshotSource> snapshot_sources_of(const Suite& suite) {
  if (suite.source != Suite::Source::gtest) return {};
  const std::string program = os::read_file(suite.executable);
  std::set<std::string> spellings;
  for (std::size_t start = 0; start < program.size();) {
    const std::string_view text = program.c_str() + start;
    if (names_a_source(text)) {
      spellings.emplace(text);
      // The bytes before a string need not end in a zero.
      if (const std::size_t at = text.find(suite.package_dir); at != std::string_view::npos)
        spellings.emplace(text.substr(at));
    }
    start += text.size() + 1;
  }

  const std::int64_t built = os::stamp_of(suite.executable).value_or(os::FileStamp()).modified_ns;
  std::vector<SnapshotSource> sources;
  for (const std::string& spelling : spellings) {
    const std::string path = suite.locate(spelling);
    const auto stamp = is_within(path, suite.package_dir) ? os::stamp_of(path) : std::nullopt;
    if (!stamp || stamp->modified_ns > built) continue;
    const std::string text = os::read_file(path);
    if (text.find("_SNAPSHOT") == std::string::npos) continue;
    const bool in_full = spellings.contains(path);
    if (std::ranges::count(sources, path, &SnapshotSource::path) == 0)
      sources.push_back({path, hash_text(text), in_full});
  }
  return sources;
}

}  // namespace assay::detail
