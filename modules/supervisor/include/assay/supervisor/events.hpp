// What a supervisor and its test's process tell each other.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/base/time.hpp"
#include "assay/outcome/outcome.hpp"

namespace assay::detail {

/// Each is followed by what its payload is.
enum class Event : std::uint8_t {
  request,     ///< Request, from the supervisor; always first.
  running,     ///< The test framework begins a run. A main may ask for several.
  started,     ///< Place: the test itself begins.
  ended,       ///< The test itself is over; tear-down may follow.
  finished,    ///< The test framework has completed its run.
  withheld,    ///< The framework will not hear of the snapshots that differ.
  failure,     ///< Failure.
  erased,      ///< The test has taken its failed assertions out of the framework's result.
  skip,        ///< The reason.
  note,        ///< An id to sort by, a line end, and text that replaces the last under it.
  snapshot,    ///< SnapshotRecord.
  property,    ///< PropertyRecord.
  seed,        ///< The seed, in decimal: the test has used it.
  limit,       ///< Milliseconds, scaled, in decimal.
  enter,       ///< PartStart.
  leave,       ///< The innermost part is over.
  recalled,    ///< EndedPart: the innermost part has that outcome, and does not run again.
  rows,        ///< A vector of RowChoice: the rows of a table that are to run.
  listing,     ///< Listing.
  last_words,  ///< A signal's number, a line end, and a raw stack trace; then one for each thread.
  not_warm,    ///< Why the process did not become a warm parent.
  slow,        ///< Why it does without another short cut.
  schedule,    ///< A note of the scheduler of `assay interleave`.
};

class EventSink {
 public:
  virtual ~EventSink() = default;
  virtual void write(Event event, std::string_view payload = {}) = 0;
};

struct Place {
  std::string name = {};
  std::string file = {};
  int line = 0;
};

/// Where a process stops to become a warm parent, which forks once for each request.
enum class WarmPoint : std::uint8_t {
  none,
  before_main,
  before_tests,  ///< Only GoogleTest's own main allows it.
  after_table,   ///< With one TEST_EACH's rows evaluated.
  /// In a cross build, where nothing can be watched and an emulator's start is most of the cost.
  before_initialisers,
};

struct RowChoice {
  std::size_t index = 0;
  std::string name = {};
};

/// A part of a test that has an outcome of its own, and runs in the test's process.
struct PartStart {
  Place place = {};
  /// Tells it from the test's other parts, in any process of the test. Empty in a generated case.
  std::string path = {};
  /// Whether its outcome goes to the test's code, and does not count by itself.
  bool is_apart = false;
};

/// A part in which an earlier process of the test ended.
struct EndedPart {
  std::string path = {};
  Outcome outcome = {};
  /// What the journal's slate held.
  std::string slate = {};
};

/// A piece of a test that has a process of its own.
struct Piece {
  std::string path = {};
  std::string input = {};
  std::int64_t limit_ms = 0;
  bool checks_exit = false;
  /// Takes the place of the `temp_dir()` around the piece, unless it is empty.
  std::string temp_dir = {};
};

struct Request {
  std::string suite_file = {};
  /// As the executable knows it; empty asks for a listing.
  std::string test = {};
  std::optional<RowChoice> row = {};
  std::vector<EndedPart> ended = {};
  /// The process is for the last of these alone, which lies inside the others.
  std::vector<Piece> pieces = {};
  /// The patterns of --run that are left for subtests, outermost first.
  std::vector<std::string> levels = {};
  std::uint64_t seed = 0;
  std::int64_t limit_ms = 0;
  std::string outcome_file = {};
  std::string xml_file = {};
  /// Where the test starts, and the file that defines it.
  std::string folder = {};
  std::string source = {};
  /// The `pipe_id` of the output, if its reader takes an OutputMark; else 0.
  std::uint64_t marked_output = 0;
  WarmPoint warm_point = WarmPoint::none;
  /// Where a warm parent and its supervisor stay; negative for anywhere. Tests run anywhere.
  int processor = -1;
  /// An order for the scheduler of `assay interleave`, or empty.
  std::string schedule = {};

  /// The variables that differ from one test to the next, as "NAME=value".
  std::vector<std::string> environment() const;
};

/// Equals ASSAY_OUTCOME_FILE when a supervisor set that, and the user did not.
inline constexpr const char* own_outcome_variable = "ASSAY_OWN_OUTCOME_FILE";

struct ListedTest {
  std::string name = {};
  std::string shown_name = {};  ///< Where it differs from `name`.
  std::string file = {};
  int line = 0;
  bool disabled = false;
  bool is_property = false;
};

struct Listing {
  /// The variables that the executable has read; nothing when that may be any.
  std::optional<std::vector<std::string>> variables = {};
  std::vector<ListedTest> tests = {};
  std::size_t registered = 0;  ///< Filtered out or not.
};

void fields(Archive& archive, Place& place);
void fields(Archive& archive, RowChoice& row);
void fields(Archive& archive, PartStart& part);
void fields(Archive& archive, EndedPart& part);
void fields(Archive& archive, Piece& piece);
void fields(Archive& archive, Request& request);
void fields(Archive& archive, ListedTest& test);
void fields(Archive& archive, Listing& listing);

}  // namespace assay::detail
