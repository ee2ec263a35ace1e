// The events of one run of one test, in memory that its supervisor shares. Writing takes no lock,
// allocation or descriptor, so it works in a signal handler and in a test that has
// closed its descriptors, and what was written outlives a crash. Its layout is the same for every
// system and size of pointer, since a cross build's supervisor runs on the host.
#pragma once

#include <atomic>

#include "assay/base/function_ref.hpp"
#include "assay/supervisor/events.hpp"
#include "assay/supervisor/limits.hpp"
#include "assay/system/memory_file.hpp"

namespace assay::detail {

class Journal final : public EventSink {
 public:
  static constexpr std::size_t capacity = std::size_t{256} << 20;

  Journal();
  /// Opens the journal whose `memory().descriptor()` this process was started with.
  explicit Journal(os::Descriptor inherited);

  /// Safe from any thread. An event that does not fit is dropped, and `overflowed` tells.
  void write(Event event, std::string_view payload = {}) override;

  using Reader = FunctionRef<void(Event, Clock::time_point, std::string_view)>;
  /// Gives each event that this object has not given yet. Once the writer has ended, events that
  /// it left half written are passed over.
  void read(Reader reader, bool writer_ended);
  /// The first event.
  Request request(Clock::time_point& written) const;
  bool overflowed() const;
  /// Empties it for the next run. No writer may be left.
  void reset();

  /// The process that runs the test, or 0 before there is one, or if its id is of another system.
  int writer() const;
  void set_writer(int process);
  /// Has that process give its last words. False if it cannot be asked.
  bool ask_writer_to_stop() const;

  /// Whether a process of another system has made it, as the host does for a test under Wine.
  bool is_from_other_system() const;

  /// A deadline beside those of the events, for what is too frequent to have any.
  std::optional<Deadline> case_deadline() const;
  void set_case_deadline(std::optional<Deadline> deadline);
  /// How many checks have failed in processes that the test forked.
  std::atomic<int>& forked_failures() const;

  /// Memory in which the test keeps what must outlive its crash. It is taken from the room for
  /// events, and is null where that has none to spare.
  char* slate();
  static constexpr std::size_t slate_capacity = std::size_t{192} << 20;
  /// As much of it as a later process of the test is given.
  std::string slate_start();
  static constexpr std::size_t slate_start_size = std::size_t{9} << 20;

  os::MemoryFile& memory() { return memory_; }

 private:
  struct Header;
  struct Entry;
  Header& header() const;
  void sign();
  /// Null when `space` bytes from there are out of reach.
  Entry* entry_at(std::size_t offset, std::size_t space) const;

  mutable os::MemoryFile memory_;
  std::size_t read_ = 0;
  /// How far the maker's clock is ahead of this process's.
  Clock::duration clock_gap_ = {};
};

}  // namespace assay::detail
