#include "gcov_files.hpp"

#include <algorithm>
#include <cstring>

#include "assay/base/error.hpp"

namespace assay::detail {
namespace {

constexpr std::uint32_t notes_magic = 0x67636e6f;
constexpr std::uint32_t counts_magic = 0x67636461;
constexpr std::uint32_t function_tag = 0x01000000;
constexpr std::uint32_t blocks_tag = 0x01410000;
constexpr std::uint32_t arcs_tag = 0x01430000;
constexpr std::uint32_t lines_tag = 0x01450000;
constexpr std::uint32_t arc_counts_tag = 0x01a10000;
constexpr std::size_t word_size = 4;

class GcovReader {
 public:
  GcovReader(std::string_view bytes, std::uint32_t magic) : rest_(bytes) {
    if (word() != magic) throw Error("it is no file of gcov's, or has another byte order");
    const std::uint32_t version = word();
    const std::uint32_t first = version >> 24U;
    major = first >= 'A' ? (first - 'A') * 10 + ((version >> 16U) & 0xFFU) - '0' : first - '0';
    stamp = word();
    if (major >= 12) word();
  }

  /// Lengths are in words before GCC 12.
  std::size_t unit() const { return major >= 12 ? 1 : word_size; }
  std::string_view rest() const { return rest_; }

  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw Error("it is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint32_t word() {
    std::uint32_t value = 0;
    std::memcpy(&value, take(word_size).data(), word_size);
    return value;
  }

  std::string_view text() {
    const std::string_view padded = take(word() * unit());
    return padded.substr(0, padded.find('\0'));
  }

  GcovReader record(std::uint32_t length) {
    GcovReader inner = *this;
    inner.rest_ = take(length * unit());
    return inner;
  }

  std::uint32_t major = 0;
  std::uint32_t stamp = 0;

 private:
  std::string_view rest_;
};

void read_arcs(GcovReader record, FunctionNotes& function) {
  constexpr std::uint32_t on_tree = 1;
  const std::uint32_t from = record.word();
  while (!record.rest().empty()) {
    const std::uint32_t to = record.word();
    if (std::max(from, to) >= function.blocks) throw Error("an arc leads to no block");
    function.arcs.push_back({from, to, (record.word() & on_tree) == 0});
  }
}

void read_lines(GcovReader record, FunctionNotes& function, std::vector<std::string>& files) {
  const std::uint32_t block = record.word();
  std::size_t file = files.size();
  while (!record.rest().empty()) {
    if (const std::uint32_t number = record.word(); number != 0) {
      if (block >= function.blocks || file == files.size()) throw Error("a line has no place");
      function.lines.push_back({block, file, static_cast<int>(number)});
      continue;
    }
    const std::string_view name = record.text();
    if (name.empty()) return;
    file = static_cast<std::size_t>(std::ranges::find(files, name) - files.begin());
    if (file == files.size()) files.emplace_back(name);
  }
}

void append_word(std::string& bytes, std::size_t value) {
  const auto word = static_cast<std::uint32_t>(value);
  bytes.resize(bytes.size() + word_size);
  std::memcpy(&bytes[bytes.size() - word_size], &word, word_size);
}

}  // namespace

std::vector<bool> FunctionNotes::blocks_run(const std::vector<std::int64_t>& counts) const {
  // What enters a block leaves it, so one with a single unknown arc tells that arc's count.
  struct Block {
    std::int64_t surplus = 0;
    std::size_t unknown = 0;
    std::size_t sum_of_unknown = 0;  ///< Of their indexes.
  };
  std::vector<Block> state(blocks);
  std::vector<bool> has_run(blocks);
  if (std::ranges::count(arcs, true, &Arc::is_counted) != std::ssize(counts)) return has_run;
  const auto settle = [&](const Arc& arc, std::int64_t count) {
    state[arc.from].surplus -= count;
    state[arc.to].surplus += count;
    if (count > 0) has_run[arc.from] = has_run[arc.to] = true;
  };
  auto count = counts.begin();
  for (std::size_t i = 0; i < arcs.size(); ++i) {
    if (arcs[i].is_counted) settle(arcs[i], *count++);
    for (const std::uint32_t end : {arcs[i].from, arcs[i].to}) {
      state[end].unknown += arcs[i].is_counted ? 0 : 1;
      state[end].sum_of_unknown += arcs[i].is_counted ? 0 : i;
    }
  }
  // The first two are the entry and the exit, where nothing is conserved.
  constexpr std::size_t first_inner = 2;
  for (std::size_t leaf = first_inner; leaf < blocks; ++leaf) {
    for (std::size_t at = leaf; at >= first_inner && state[at].unknown == 1;) {
      const std::size_t index = state[at].sum_of_unknown;
      const Arc& arc = arcs[index];
      settle(arc, arc.from == at ? state[at].surplus : -state[at].surplus);
      for (const std::uint32_t end : {arc.from, arc.to}) {
        --state[end].unknown;
        state[end].sum_of_unknown -= index;
      }
      at = arc.from == at ? arc.to : arc.from;
    }
  }
  return has_run;
}

ObjectNotes parse_notes(std::string_view bytes) {
  GcovReader reader(bytes, notes_magic);
  if (reader.major >= 9) reader.text();
  if (reader.major >= 8) reader.word();
  ObjectNotes notes{reader.stamp};
  FunctionNotes* function = nullptr;
  while (!reader.rest().empty()) {
    const std::uint32_t tag = reader.word();
    if (tag == 0) break;
    GcovReader record = reader.record(reader.word());
    if (tag == function_tag) function = &notes.functions[record.word()];
    if (function == nullptr) continue;
    if (tag == blocks_tag)
      function->blocks = reader.major >= 8 ? record.word() : record.rest().size() / word_size;
    if (tag == arcs_tag) read_arcs(record, *function);
    if (tag == lines_tag) read_lines(record, *function, notes.files);
  }
  return notes;
}

std::optional<ObjectCounts> parse_counts(std::string_view bytes) try {
  GcovReader reader(bytes, counts_magic);
  ObjectCounts counts{reader.stamp,
                      std::string(bytes.substr(0, bytes.size() - reader.rest().size()))};
  std::string_view identity;
  std::uint32_t id = 0;
  while (!reader.rest().empty()) {
    const std::uint32_t tag = reader.word();
    if (tag == 0) break;
    const std::uint32_t length = reader.word();
    // A negative length stands for that many zeros.
    if (tag == arc_counts_tag && static_cast<std::int32_t>(length) < 0) continue;
    GcovReader record = reader.record(length);
    if (tag == function_tag) {
      identity = record.rest();
      if (!identity.empty()) id = record.word();
    }
    if (tag != arc_counts_tag || identity.empty() ||
        record.rest().find_first_not_of('\0') == std::string_view::npos)
      continue;
    ObjectCounts::Function& function = counts.functions[id] = {std::string(identity)};
    while (!record.rest().empty()) {
      const std::uint64_t low = record.word();
      function.counts.push_back(
          static_cast<std::int64_t>(low | std::uint64_t{record.word()} << 32U));
    }
  }
  return counts;
} catch (const Error&) {
  return std::nullopt;
}

void ObjectCounts::add(const ObjectCounts& more) {
  stamp = more.stamp;
  header = more.header;
  for (const auto& [id, function] : more.functions) {
    const auto [sum, is_new] = functions.try_emplace(id, function);
    if (is_new || sum->second.counts.size() != function.counts.size()) continue;
    std::ranges::transform(sum->second.counts, function.counts, sum->second.counts.begin(),
                           std::plus());
  }
}

std::string ObjectCounts::to_bytes() const {
  const std::size_t unit = GcovReader(header, counts_magic).unit();
  std::string bytes = header;
  for (const auto& [id, function] : functions) {
    append_word(bytes, function_tag);
    append_word(bytes, function.identity.size() / unit);
    bytes += function.identity;
    append_word(bytes, arc_counts_tag);
    append_word(bytes, function.counts.size() * 2 * word_size / unit);
    for (const std::int64_t count : function.counts) {
      append_word(bytes, static_cast<std::uint32_t>(count));
      append_word(bytes, static_cast<std::uint32_t>(static_cast<std::uint64_t>(count) >> 32U));
    }
  }
  return bytes.append(2 * word_size, '\0');
}

}  // namespace assay::detail
