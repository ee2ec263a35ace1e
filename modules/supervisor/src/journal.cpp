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
  std::atomic<bool> has_slate;
  std::atomic<int> forked_failures;
  std::atomic<std::chrono::milliseconds::rep> case_limit;
  std::atomic<Clock::rep> case_due;  ///< Zero means none.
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
constexpr std::size_t slate_offset = Journal::capacity - Journal::slate_capacity;
}  // namespace

Journal::Header& Journal::header() const { return *reinterpret_cast<Header*>(memory_.start()); }

Journal::Entry* Journal::entry_at(std::size_t offset, std::size_t space) const {
  if (offset > capacity || space > capacity) return nullptr;
  if (header().has_slate && journal_header_space + offset + space > slate_offset) return nullptr;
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

std::optional<Deadline> Journal::case_deadline() const {
  const Clock::duration due(header().case_due);
  if (due.count() == 0) return std::nullopt;
  return Deadline{Clock::time_point(due), std::chrono::milliseconds(header().case_limit)};
}

void Journal::set_case_deadline(std::optional<Deadline> deadline) {
  if (deadline) header().case_limit = deadline->limit.count();
  header().case_due = deadline ? deadline->at.time_since_epoch().count() : 0;
}

std::atomic<int>& Journal::forked_failures() const { return header().forked_failures; }

char* Journal::slate() {
  const bool has_room = journal_header_space + header().used <= slate_offset;
  char* const whole = has_room ? memory_.reach(capacity) : nullptr;
  if (whole == nullptr) return nullptr;
  header().has_slate = true;
  return whole + slate_offset;
}

std::string Journal::slate_start() {
  const char* const start = header().has_slate ? slate() : nullptr;
  const std::string_view bytes(start, start != nullptr ? slate_start_size : 0);
  return std::string(bytes.substr(0, bytes.find_last_not_of('\0') + 1));
}

int Journal::writer() const { return header().writer; }
void Journal::set_writer(int process) { header().writer = process; }

}  // namespace assay::detail
