#include "stored_inputs.hpp"

#include <set>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/trial/reporting.hpp"

namespace assay::detail {
namespace {

std::uint64_t hash_of_draws(std::span<const std::uint64_t> draws) {
  return stable_hash({reinterpret_cast<const char*>(draws.data()), draws.size_bytes()});
}

std::vector<std::uint64_t> read_hashes(const std::string& file) {
  const std::optional<std::string> bytes = os::read_file_if_present(file);
  return bytes ? from_binary<std::vector<std::uint64_t>>(*bytes) : std::vector<std::uint64_t>();
}

}  // namespace

StoredInputs::StoredInputs(const Property& property, const Plan& plan, const TurnOrder& order)
    : property_(property),
      plan_(plan),
      order_(order),
      file_(fmt::format("{}/{}/{}.corpus", order.corpus_folder, require_suite("assay fuzz").module,
                        plan.slug)),
      studied_file_(order.shared_folder + "/studied") {}

std::string StoredInputs::seed_folder() const {
  const std::string beside = os::parent_path(locate_source(property_.position.file));
  const std::string name = property_.seeds.empty() ? ".seeds" : std::string(property_.seeds);
  for (const std::string& base : {beside, plan_.package}) {
    if (std::string folder = os::absolute_path(name, base); os::is_folder(folder)) return folder;
  }
  if (property_.seeds.empty()) return {};
  throw error(".seeds is \"{}\", but there is no such folder in {} or in {}", name, beside,
              plan_.package);
}

void StoredInputs::fill(Inbox& inbox) {
  const std::vector<std::uint64_t> hashes = read_hashes(studied_file_);
  const std::set<std::uint64_t> studied(hashes.begin(), hashes.end());
  for (const CorpusCase& draws : file_.load()) {
    const bool is_studied = studied.contains(hash_of_draws(draws));
    inbox.add({is_studied ? Inbox::Kind::studied_draws : Inbox::Kind::draws, draws});
  }
  if (!order_.reads_seeds) return;
  for (const SavedCase& saved : plan_.saved)
    inbox.add({Inbox::Kind::draws, saved.regression.draws});
  const std::string folder = seed_folder();
  if (folder.empty()) return;
  std::uint64_t left_out = 0;
  for (const std::string& text : read_seed_files(folder, notices_)) {
    const std::vector<Cell> bytes(text.begin(), text.end());
    left_out += inbox.add({Inbox::Kind::seed_file, bytes}) ? 0U : 1U;
  }
  if (left_out > 0) {
    notices_ += fmt::format("There was no room for the largest {} of {}.\n",
                            counted(left_out, "seed"), folder);
  }
}

std::string StoredInputs::save(SearchState& state) {
  Corpus& corpus = state.corpus;
  std::vector<CorpusCase> cases;
  std::vector<std::uint64_t> studied = read_hashes(studied_file_);
  for (const EntryId id : corpus.live_entries()) {
    const std::span<const std::uint64_t> draws = corpus.draws_of(id);
    cases.emplace_back(draws.begin(), draws.end());
    if (!corpus.entry(id).awaits_study) studied.push_back(hash_of_draws(draws));
  }
  // A turn that has ended early must not lose what it had yet to look at.
  while (!state.inbox.empty()) {
    const Inbox::Item item = state.inbox.take();
    if (item.kind != Inbox::Kind::seed_file)
      cases.emplace_back(item.words.begin(), item.words.end());
  }
  std::ranges::sort(studied);
  studied.erase(std::unique(studied.begin(), studied.end()), studied.end());
  os::publish_file(studied_file_, to_binary(studied));
  file_.save(std::move(cases));

  if (state.has_no_text && !property_.seeds.empty()) {
    notices_ += "The seeds were not used: the property draws no string and no bytes.\n";
  }
  if (state.seeds_cut > 0) {
    notices_ += fmt::format("{} had to be cut to the longest input that the generator makes.\n",
                            counted(state.seeds_cut, "seed"));
  }
  return notices_ + file_.notices();
}

}  // namespace assay::detail
