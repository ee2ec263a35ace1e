#include "corpus_file.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail {
namespace {

constexpr std::string_view corpus_heading = "# assay corpus, format 1";
constexpr std::int64_t largest_corpus = std::int64_t{256} << 20U;
constexpr std::int64_t largest_seed_file = std::int64_t{1} << 20U;

void sort_by_size(std::vector<CorpusCase>& cases) {
  std::ranges::sort(cases, [](const CorpusCase& one, const CorpusCase& other) {
    return one.size() != other.size() ? one.size() < other.size() : one < other;
  });
  cases.erase(std::unique(cases.begin(), cases.end()), cases.end());
}

/// Empty when there is none.
std::string read_corpus_text(const std::string& path) {
  const std::optional<os::FileStamp> stamp = os::stamp_of(path);
  if (stamp && (!os::is_regular_file(path) || stamp->size > largest_corpus)) {
    throw error("{} is not a corpus of Assay's", path);
  }
  return os::read_file_if_present(path).value_or("");
}

void add_seed_files(const std::string& folder, std::vector<std::string>& texts,
                    std::string& notices) {
  for (const std::string& name : os::list_folder(folder)) {
    const std::string path = fmt::format("{}/{}", folder, name);
    try {
      if (os::is_folder(path) && !os::is_symlink(path)) {
        add_seed_files(path, texts, notices);
      } else if (!os::is_regular_file(path)) {
        throw error("{} is not a file", path);
      } else if (os::stamp_of(path).value_or(os::FileStamp()).size > largest_seed_file) {
        throw error("{} is over 1 MiB", path);
      } else {
        texts.push_back(os::read_file(path));
      }
    } catch (const Error& problem) {
      notices += fmt::format("A seed was left out: {}\n", problem.what());
    }
  }
}

}  // namespace

std::vector<CorpusCase> CorpusFile::parse(std::string_view text, bool& is_whole) {
  const std::vector<std::string_view> all = lines(text);
  is_whole = all.empty() || trim(all.front()) == corpus_heading;
  std::vector<CorpusCase> cases;
  if (all.empty() || !is_whole) return cases;
  for (const std::string_view line : std::span(all).subspan(1)) {
    CorpusCase draws;
    const bool is_read = std::ranges::all_of(split(trim(line), ' '), [&](std::string_view word) {
      const std::optional<std::uint64_t> draw = parse_unsigned(word);
      if (draw) draws.push_back(*draw);
      return draw || word.empty();
    });
    if (is_read) cases.push_back(std::move(draws));
    is_whole = is_whole && is_read;
  }
  return cases;
}

std::vector<CorpusCase> CorpusFile::load() {
  std::vector<CorpusCase> cases;
  try {
    bool is_whole = true;
    cases = parse(read_corpus_text(path_), is_whole);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): `save` meets it too, and tells of it
  }
  sort_by_size(cases);
  loaded_ = {cases.begin(), cases.end()};
  return cases;
}

void CorpusFile::save(std::vector<CorpusCase> cases) try {
  os::make_folders(os::parent_path(path_));
  const os::FileLock lock(os::parent_path(path_));
  const std::string before = read_corpus_text(path_);
  bool is_whole = true;
  for (CorpusCase& draws : parse(before, is_whole)) {
    if (!loaded_.contains(draws)) cases.push_back(std::move(draws));
  }
  if (!is_whole) {
    const std::string aside = fmt::format("{}.unread-{}", path_, hash_text(before));
    os::write_atomically(aside, before);
    notices_ +=
        fmt::format("Not all of the corpus could be read. What was there is now {}\n", aside);
  }
  sort_by_size(cases);
  std::string text = fmt::format("{}\n", corpus_heading);
  for (const CorpusCase& draws : cases) {
    for (const std::uint64_t& draw : draws) {
      text.append(&draw == draws.data() ? "" : " ").append(std::to_string(draw));
    }
    text += '\n';
  }
  if (text != before) os::write_atomically(path_, text);
} catch (const Error& problem) {
  notices_ += fmt::format("The corpus was not kept: {}\n", problem.what());
}

std::vector<std::string> read_seed_files(const std::string& folder, std::string& notices) {
  std::vector<std::string> texts;
  add_seed_files(folder, texts, notices);
  std::ranges::stable_sort(texts, {}, &std::string::size);
  return texts;
}

}  // namespace assay::detail
