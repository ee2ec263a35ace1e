#include "assay/supervisor/journal.hpp"

#include <algorithm>
#include <atomic>

#include "assay/base/error.hpp"
#include "assay/outcome/archive.hpp"

namespace assay::detail {

struct Journal::Header {
  std::atomic<std::size_t> used;  ///< Bytes of entries, which follow the header.
  std::atomic<int> writer;
  std::atomic<bool> overflowed;
};

struct Journal::Entry {
  Clock::rep time;
  std::uint32_t size;
  Event event;
  std::atomic<bool> whole;

  static std::size_t space_for(std::size_t payload_size) {
    return (sizeof(Entry) + payload_size + alignof(Entry) - 1) / alignof(Entry) * alignof(Entry);
  }
  Clock::time_point written() const { return Clock::time_point(Clock::duration(time)); }
  char* payload() { return reinterpret_cast<char*>(this + 1); }
};

namespace {
constexpr std::size_t journal_header_space = 64;
}  // namespace

Journal::Header& Journal::header() const { return *reinterpret_cast<Header*>(memory_.start()); }

Journal::Entry* Journal::entry_at(std::size_t offset, std::size_t space) const {
  if (offset > capacity || space > capacity) return nullptr;
  char* const start = memory_.reach(journal_header_space + offset + space);
  return start != nullptr ? reinterpret_cast<Entry*>(start + journal_header_space + offset)
                          : nullptr;
}

void Journal::write(Event event, std::string_view payload) {
  const std::size_t space = Entry::space_for(payload.size());
  std::size_t offset = header().used.load();
  Entry* entry = nullptr;
  do {
    entry = entry_at(offset, space);
    if (entry == nullptr) {
      header().overflowed = true;
      return;
    }
  } while (!header().used.compare_exchange_weak(offset, offset + space));
  entry->size = static_cast<std::uint32_t>(payload.size());
  entry->event = event;
  entry->time = Clock::now().time_since_epoch().count();
  std::ranges::copy(payload, entry->payload());
  entry->whole.store(true, std::memory_order_release);
}

void Journal::read(Reader reader, bool writer_ended) {
  // A test may have written anywhere in its memory, so nothing here is trusted to be in range.
  const std::size_t used = header().used.load();
  while (read_ + sizeof(Entry) <= used) {
    Entry* entry = entry_at(read_, used - read_);
    if (entry == nullptr) {
      header().overflowed = true;
      return;
    }
    const bool whole = entry->whole.load(std::memory_order_acquire);
    const std::size_t size = entry->size;
    if ((!whole && !writer_ended) || read_ + Entry::space_for(size) > used) return;
    read_ += Entry::space_for(size);
    if (whole) reader(entry->event, entry->written(), {entry->payload(), size});
  }
}

Request Journal::request(Clock::time_point& written) const {
  const std::size_t size = entry_at(0, sizeof(Entry))->size;
  Entry* first = entry_at(0, Entry::space_for(size));
  if (first == nullptr) throw Error("the journal is damaged");
  written = first->written();
  return from_binary<Request>({first->payload(), size});
}

bool Journal::overflowed() const { return header().overflowed; }

void Journal::reset() {
  memory_.zero(journal_header_space + std::min(header().used.load(), capacity));
  read_ = 0;
}

int Journal::writer() const { return header().writer; }
void Journal::set_writer(int process) { header().writer = process; }

}  // namespace assay::detail
