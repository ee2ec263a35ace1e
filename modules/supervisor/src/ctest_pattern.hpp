// A regular expression in CMake's dialect, matched against text that comes in pieces. It keeps none
// of the text and takes linear time. It is not PCRE2, which a test executable does not link.
#pragma once

#include <bitset>
#include <string_view>
#include <vector>

namespace assay::detail {

class CTestPattern {
 public:
  /// A malformed one matches nothing, as in CTest.
  explicit CTestPattern(std::string_view expression);

  bool is_malformed() const { return steps_.empty(); }
  void feed(std::string_view bytes);
  /// Whether it matches anywhere in the text, if that ends here.
  bool matches() const;

  /// One instruction of the automaton. Jumps are relative.
  struct Step {
    enum class Kind { byte, fork, jump, at_start, at_end, match };
    Kind kind;
    std::ptrdiff_t jump = 0;
    std::bitset<256> bytes = {};
  };

 private:
  struct Threads {
    std::vector<std::size_t> waiting = {};  ///< For a byte, or for the end.
    std::vector<bool> reached = {};
    bool matched = false;
  };
  Threads no_threads() const { return {.reached = std::vector<bool>(steps_.size())}; }
  void follow(std::size_t step, Threads& threads, bool at_start, bool at_end) const;

  std::vector<Step> steps_;
  /// Where a match that begins after the first byte waits, and the bytes that it may begin with.
  std::vector<std::size_t> openings_;
  std::bitset<256> first_bytes_;
  Threads now_;
  Threads next_;
  bool is_at_start_ = true;
};

}  // namespace assay::detail
