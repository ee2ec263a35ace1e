#include "contents.hpp"

#include <algorithm>
#include <fstream>

#include "../project/cache_file.hpp"
#include "../project/input_states.hpp"
#include "assay/base/error.hpp"
#include "assay/base/text.hpp"
#include "assay/base/time.hpp"
#include "assay/supervisor/seed.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/native_path.hpp"

namespace assay::detail {

void fields(Archive& archive, Contents::Span& span) {
  archive.field("from_ms", span.from_ms);
  archive.field("to_ms", span.to_ms);
  archive.field("content", span.content);
}

void fields(Archive& archive, Contents::Entry& entry) {
  archive.field("path", entry.path);
  archive.field("content", entry.state.content);
  archive.field("stamp", entry.state.stamp);
  archive.field("spans", entry.spans);
}

namespace {

std::string& contents_file() {
  static std::string file;
  return file;
}

std::vector<Contents::Entry> read_kept_contents() {
  using Entries = std::vector<Contents::Entry>;
  if (contents_file().empty()) return {};
  return read_cache<Entries>(contents_file(), Seal::of_any_binary).value_or(Entries());
}

}  // namespace

std::optional<std::uint64_t> hash_of_bytes(const std::string& path) {
  std::ifstream file(os::to_path(path), std::ios::binary);
  std::string piece(std::size_t{64} << 10U, '\0');
  std::uint64_t hash = 0;
  while (file) {
    file.read(piece.data(), std::ssize(piece));
    hash = chain_hash(hash, quick_hash({piece.data(), static_cast<std::size_t>(file.gcount())}));
  }
  return file.eof() && !file.bad() ? std::optional(hash) : std::nullopt;
}

Contents& Contents::of_this_thread() {
  thread_local Contents contents;
  return contents;
}

void Contents::keep_in(const std::string& file) {
  if (contents_file().empty()) contents_file() = file;
}

const std::string& Contents::kept_file() { return contents_file(); }

Contents::Entry& Contents::entry_of(const std::string& path) {
  if (!is_read_ && !contents_file().empty()) {
    is_read_ = true;
    for (Entry& kept : read_kept_contents()) entries_.try_emplace(kept.path, std::move(kept));
  }
  const std::uint64_t key = quick_hash(path);
  Entry& entry = entries_[key];
  entry.path = key;
  return entry;
}

FileState Contents::look_at(const std::string& path) {
  const std::string fingerprint = os::fingerprint_of(path);
  const std::uint64_t stamp = quick_hash(fingerprint);
  if (fingerprint.empty()) return {stamp, stamp};
  Entry& entry = entry_of(path);
  // Only a file's fingerprint holds more than its attributes.
  if (entry.state.stamp == stamp) {
    if (entry.state.content != stamp) entry.seen_as = path;
    return entry.state;
  }

  FileState state{quick_hash(os::attributes_of(path)), stamp};
  if (os::is_regular_file(path)) {
    const bool stamp_will_tell = os::await_clock_tick(path);
    const std::optional<std::uint64_t> bytes = hash_of_bytes(path);
    // What is being written equals nothing, and only its stamp tells of what cannot be read.
    if (os::fingerprint_of(path) != fingerprint) return {pick_seed(), pick_seed()};
    if (!bytes) return {stamp, stamp};
    state.content = chain_hash(state.content, *bytes);
    entry.seen_as = path;
    if (!stamp_will_tell) return {state.content, chain_hash(stamp, *bytes)};
  }
  entry.state = state;
  entry.is_new = has_news_ = true;
  return state;
}

std::uint64_t Contents::whole_content_of(const std::string& path) try {
  const std::uint64_t content = look_at(path).content;
  if (!os::is_folder(path)) return content;
  return chain_hash(content, quick_hash(join(os::list_folder(path), "/")));
} catch (const Error&) {
  return pick_seed();
}

FileWrite Contents::last_write(const std::string& path, double written_ms) {
  const std::vector<Span>& spans = entry_of(path).spans;
  const std::uint64_t content = spans.empty() ? 0 : whole_content_of(path);
  for (const Span& span : spans) {
    if (span.content != content) written_ms = std::max(written_ms, span.to_ms);
  }
  return {written_ms, path};
}

bool Contents::has_changed_since(const FileWrite& write, double then_ms) {
  if (write.ms <= then_ms) return false;
  return std::ranges::none_of(entry_of(write.path).spans, [&](const Span& span) {
    return span.from_ms <= then_ms && then_ms <= span.to_ms &&
           span.content == whole_content_of(write.path);
  });
}

void Contents::record_spans() {
  constexpr std::size_t most_spans = 16;
  const double now_ms = milliseconds_since_epoch();
  for (auto& [key, entry] : entries_) {
    if (entry.seen_as.empty()) continue;
    // In this order, a write in between gives a span that is empty.
    const std::uint64_t content = whole_content_of(entry.seen_as);
    const std::optional<std::int64_t> written_ns = os::status_changed_ns(entry.seen_as);
    if (!written_ns) continue;
    const Span span{last_write(entry.seen_as, static_cast<double>(*written_ns) / 1e6).ms, now_ms,
                    content};
    std::erase_if(entry.spans, [&](const Span& old) { return old.from_ms == span.from_ms; });
    if (entry.spans.size() == most_spans) entry.spans.erase(entry.spans.begin());
    entry.spans.push_back(span);
    entry.is_new = has_news_ = true;
  }
  save();
}

void Contents::save() {
  // Beyond this, most are of files that are long gone.
  constexpr std::size_t most_entries = 200'000;
  if (!std::exchange(has_news_, false) || contents_file().empty()) return;
  // Another process may have saved meanwhile.
  std::vector<Entry> all = read_kept_contents();
  const bool is_full = all.size() > most_entries;
  std::erase_if(all, [&](const Entry& kept) {
    const auto own = entries_.find(kept.path);
    return own == entries_.end() ? is_full
                                 : own->second.is_new || (is_full && own->second.seen_as.empty());
  });
  for (auto& [key, entry] : entries_) {
    if (std::exchange(entry.is_new, false)) all.push_back({key, entry.state, entry.spans});
  }
  write_cache(contents_file(), all, Seal::of_any_binary);
}

}  // namespace assay::detail
