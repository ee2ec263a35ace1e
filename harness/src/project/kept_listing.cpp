#include "kept_listing.hpp"

#include "../jobs/lister.hpp"
#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process_tree.hpp"
#include "cache_file.hpp"

namespace assay::detail {
namespace {

std::string last_runs_listing(const Suite& suite) { return suite.state_dir + "/lists/" + suite.id; }
std::string other_listing(const Suite& suite) { return last_runs_listing(suite) + "=listed"; }

/// What a program can learn of its machine without a file or a variable.
const std::string& machine_key() {
  static const std::string key =
      fmt::format("{} {}", os::fingerprint_of_host_and_user(), os::processor_count());
  return key;
}

/// Whether it is from the same executable and declaration.
bool is_of_this_build(const std::optional<KeptListing>& kept, std::string_view key) {
  return kept && kept->key.starts_with(key.substr(0, key.find('\n') + 1));
}

}  // namespace

void fields(Archive& archive, KeptListing& kept) {
  archive.field("key", kept.key);
  archive.field("inputs", kept.inputs);
  archive.field("tests", kept.tests);
  archive.field("stock_main", kept.stock_main);
  archive.field("hash", kept.hash);
}

std::vector<std::string> files_last_listed(const Suite& suite) {
  KeptListing kept = read_cache<KeptListing>(last_runs_listing(suite)).value_or(KeptListing());
  std::vector<std::string> files;
  for (ListedTest& test : kept.tests) {
    if (!test.file.empty()) files.push_back(std::move(test.file));
  }
  return files;
}

std::string KeptListings::key_of(const Suite& suite) {
  Contents& contents = Contents::of_this_thread();
  return fmt::format("{:x} {:x}\n{}", contents.look_at(suite.file).content,
                     contents.look_at(suite.executable).content, machine_key());
}

std::optional<KeptListing> KeptListings::find(const Suite& suite, const std::string& key) {
  const auto is_current = [&](const std::optional<KeptListing>& kept) {
    return kept && kept->key == key && kept->inputs.is_complete &&
           states_.are_unchanged(kept->inputs.files) &&
           states_.are_unchanged(kept->inputs.variables, listing_environment(suite));
  };
  auto kept = read_cache<KeptListing>(last_runs_listing(suite));
  if (is_current(kept)) return kept;
  if (purpose_ == Purpose::report && is_of_this_build(kept, key)) return kept;
  kept = read_cache<KeptListing>(other_listing(suite));
  if (!is_current(kept)) return std::nullopt;
  if (purpose_ == Purpose::run) keep(suite, *kept);
  return kept;
}

void KeptListings::keep(const Suite& suite, const KeptListing& kept) {
  const std::string file = last_runs_listing(suite);
  const bool goes_beside =
      purpose_ != Purpose::run && is_of_this_build(read_cache<KeptListing>(file), kept.key);
  write_cache(goes_beside ? other_listing(suite) : file, kept);
}

}  // namespace assay::detail
