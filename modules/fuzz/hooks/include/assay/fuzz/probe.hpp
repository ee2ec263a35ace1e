// What instrumented code tells of a case: the edges that it takes and the operands that it
// compares. The hooks run for each branch and comparison, on any thread and with no lock. A race
// can lose or garble a record, and nothing worse. Arrays are plain, so that the hooks call no
// inline function, of which the linker might pick an instrumented copy.
#pragma once

#include <cstddef>
#include <cstdint>

namespace assay::detail {

struct Comparison {
  enum class Kind : std::uint8_t {
    integers,
    constant,  ///< `right` is one.
    reals,     ///< The bits of two doubles.
    texts,
    real_nearby,  ///< No comparison: `right` is a double that the code which ran refers to.
  };

  std::uint64_t left;  ///< For texts: where each is in `Probe::text`.
  std::uint64_t right;
  std::uint32_t site;
  std::uint32_t occurrence;  ///< At that site in this case, from 0.
  Kind kind;
  std::uint8_t width;  ///< In bytes. For texts: how many were compared.
  /// For texts, with what follows the part that was compared. Only a literal is `right_is_fixed`.
  std::uint8_t left_size;
  std::uint8_t right_size;
  bool right_is_fixed;
};

// NOLINTBEGIN(modernize-avoid-c-arrays)
struct Probe {
  static constexpr std::uint32_t edge_slots = 1U << 17U;
  static constexpr std::uint32_t site_slots = 1U << 16U;
  static constexpr std::uint32_t most_nearer = 64;
  static constexpr std::uint32_t most_traced = 1U << 14U;
  static constexpr std::uint32_t text_room = 1U << 16U;
  static constexpr std::uint32_t longest_text = 64;
  /// The closeness of equal operands. Zero is that of a site which has not been reached.
  static constexpr std::uint64_t equal = ~std::uint64_t{0};
  static constexpr std::uint32_t every_site = site_slots;
  /// The count of a slot that stands for one label of a large switch, and for no edge.
  static constexpr std::uint32_t label_count = 0;

  enum class Mode : std::uint8_t { off, watching, tracing };

  /// It counts only while its stamp is the probe's, so nothing is cleared between cases.
  struct Counter {
    std::uint32_t stamp;
    std::uint32_t count;
  };

  Mode mode;
  std::uint32_t stamp;
  std::uint32_t previous_block;
  std::uint32_t touched_size;
  std::uint32_t nearer_size;
  std::uint32_t trace_size;
  std::uint32_t text_size;
  std::uint32_t traced_site;
  /// For each site, how close its operands have ever been. The hooks raise it.
  std::uint64_t* closeness;

  std::uint32_t nearer[most_nearer];  ///< The sites where this case has raised it.
  std::uint32_t touched[edge_slots];
  Counter edges[edge_slots];
  Counter sites[site_slots];
  Comparison trace[most_traced];
  char text[text_room + 2 * longest_text];
};
// NOLINTEND(modernize-avoid-c-arrays)

extern Probe probe;

/// The heap is watched only under AddressSanitizer.
struct HeapWatch {
  std::int64_t blocks;      ///< Allocated, less those freed.
  std::uint64_t allocated;  ///< Bytes. Set it to 0 before each case.
  std::uint64_t next_look;  ///< And this to `limit`.
  std::uint64_t limit;      ///< Zero is none.
  std::uint64_t baseline;
};
extern HeapWatch heap_watch;

/// Starts the report of a process that is ended for its heap.
inline constexpr const char* out_of_memory_report = "AddressSanitizer: out-of-memory";

/// From now on a case that has `bytes` more allocated than there are now ends the process.
void limit_heap(std::uint64_t bytes);
std::uint64_t heap_in_use();

}  // namespace assay::detail
