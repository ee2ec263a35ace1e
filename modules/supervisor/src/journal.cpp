#include "assay/supervisor/journal.hpp"

#include <algorithm>
#include <atomic>

#include "assay/base/error.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/signals.hpp"

namespace assay::detail {

struct Journal::Header {
  alignas(8) std::atomic<std::int64_t> case_limit_ms;
  std::atomic<std::int64_t> case_due_ns;  ///< Zero means none.
  std::int64_t clock_lead_ns;             ///< Of the maker's clock over the time of day.
  std::atomic<std::uint32_t> used;        ///< Bytes of entries, which follow the header.
  std::atomic<int> writer;
  std::atomic<int> stop_signal;
  bool maker_is_windows;
  std::atomic<bool> writer_is_windows;
  std::atomic<bool> overflowed;
  std::atomic<bool> has_slate;
  std::atomic<int> forked_failures;
};

struct alignas(8) Journal::Entry {
  std::int64_t time_ns;
  std::uint32_t size;
  Event event;
  std::atomic<bool> whole;

  static std::size_t space_for(std::size_t payload_size) {
    return (sizeof(Entry) + payload_size + alignof(Entry) - 1) / alignof(Entry) * alignof(Entry);
  }
  char* payload() { return reinterpret_cast<char*>(this + 1); }
};

namespace {
constexpr std::size_t journal_header_space = 64;
constexpr std::size_t slate_offset = Journal::capacity - Journal::slate_capacity;

std::int64_t as_ns(Clock::time_point time) {
  return std::chrono::nanoseconds(time.time_since_epoch()).count();
}

Clock::time_point time_at(std::int64_t ns) {
  return Clock::time_point(
      std::chrono::duration_cast<Clock::duration>(std::chrono::nanoseconds(ns)));
}

std::int64_t own_clock_lead_ns() {
  return as_ns(Clock::now()) -
         std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}
}  // namespace

Journal::Journal() : memory_(capacity) { sign(); }

Journal::Journal(os::Descriptor inherited) : memory_(std::move(inherited)) {
  if (is_from_other_system())
    clock_gap_ = time_at(header().clock_lead_ns) - time_at(own_clock_lead_ns());
}

void Journal::sign() {
  static_assert(sizeof(Header) <= journal_header_space && sizeof(Entry) == 16);
  header().maker_is_windows = os::is_windows;
  header().clock_lead_ns = own_clock_lead_ns();
}

bool Journal::is_from_other_system() const { return header().maker_is_windows != os::is_windows; }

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
  std::uint32_t offset = header().used.load();
  Entry* entry = nullptr;
  do {
    entry = entry_at(offset, space);
    if (entry == nullptr) {
      header().overflowed = true;
      return;
    }
  } while (
      !header().used.compare_exchange_weak(offset, static_cast<std::uint32_t>(offset + space)));
  entry->size = static_cast<std::uint32_t>(payload.size());
  entry->event = event;
  entry->time_ns = as_ns(Clock::now() + clock_gap_);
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
    if (whole) reader(entry->event, time_at(entry->time_ns) - clock_gap_, {entry->payload(), size});
  }
}

Request Journal::request(Clock::time_point& written) const {
  const std::size_t size = entry_at(0, sizeof(Entry))->size;
  Entry* first = entry_at(0, Entry::space_for(size));
  if (first == nullptr) throw Error("the journal is damaged");
  written = time_at(first->time_ns) - clock_gap_;
  return from_binary<Request>({first->payload(), size});
}

bool Journal::overflowed() const { return header().overflowed; }

void Journal::reset() {
  memory_.zero(journal_header_space + std::min<std::size_t>(header().used.load(), capacity));
  sign();
  read_ = 0;
}

std::optional<Deadline> Journal::case_deadline() const {
  const std::int64_t due = header().case_due_ns;
  if (due == 0) return std::nullopt;
  return Deadline{time_at(due) - clock_gap_, std::chrono::milliseconds(header().case_limit_ms)};
}

void Journal::set_case_deadline(std::optional<Deadline> deadline) {
  if (deadline) header().case_limit_ms = deadline->limit.count();
  header().case_due_ns = deadline ? as_ns(deadline->at + clock_gap_) : 0;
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

int Journal::writer() const {
  return header().writer_is_windows == os::is_windows ? header().writer.load() : 0;
}
void Journal::set_writer(int process) {
  header().writer_is_windows = os::is_windows;
  header().stop_signal = os::stop_signal();
  header().writer = process;
}

bool Journal::ask_writer_to_stop() const {
  const int process = writer();
  os::send_signal(process, header().stop_signal);
  return process > 0;
}

}  // namespace assay::detail
