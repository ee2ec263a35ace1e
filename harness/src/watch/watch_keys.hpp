// What the keys of `assay watch` ask for. It is given each key, and knows no terminal.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

inline constexpr std::string_view watch_keys_help =
    "Enter: run again   f: run the failures   /: filter   a: no filter   s: review snapshots   q: "
    "quit";

class WatchKeys {
 public:
  enum class Action { nothing, stop, run, run_failures, review, help, quit };

  /// Appends to `echo` what the terminal is to show for it.
  Action take(char key, std::string& echo);
  bool is_typing() const { return typed_.has_value(); }
  /// They replace the bare words of the command line, once a key has chosen any or none.
  const std::optional<std::vector<std::string>>& words() const { return words_; }

 private:
  Action type(char key, std::string& echo);

  std::optional<std::string> typed_;
  std::optional<std::vector<std::string>> words_;
};

}  // namespace assay::detail
