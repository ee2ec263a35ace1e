// Whether what a kept answer was made from is still the same. The inputs are written down by name,
// with one hash of the states that they had; checking is hashing their present states.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "../change/contents.hpp"
#include "assay/system/environment.hpp"

namespace assay::detail {

class Archive;

/// For what only this program reads back. Eight bytes a step, unlike `stable_hash`.
inline std::uint64_t quick_hash(std::string_view bytes) {
  return std::hash<std::string_view>()(bytes);
}

/// One hash of a sequence.
inline std::uint64_t chain_hash(std::uint64_t hash, std::uint64_t more) {
  constexpr std::uint64_t odd_multiplier = 0x9e3779b97f4a7c15;
  return (hash ^ (hash >> 32U)) * odd_multiplier + more;
}

enum class InputKind : char {
  entry = 'e',           ///< A file, or that there is none; of a folder, only that it is one.
  names = 'n',           ///< The names in a folder.
  tree = 't',            ///< A file, or a folder and all below it.
  working_folder = 'w',  ///< The same, where a test may make files and remove them again.
  contents = 'c',        ///< A file whose times say nothing, such as the kernel's.
  variable = 'v',
  environment = 'a',  ///< Every variable, but those that each shell and IDE sets for itself.
};

class InputSet {
 public:
  void add(InputKind kind, std::string_view name, FileState state);
  std::vector<std::string> names(InputKind kind) const;
  std::uint64_t hash() const { return states_.content; }
  auto operator<=>(const InputSet&) const = default;

  friend void fields(Archive& archive, InputSet& inputs);

 private:
  friend class InputStates;
  std::string entries_;  ///< For each: its kind, its name and a NUL.
  FileState states_;     ///< One hash of their contents, and one of their stamps.
};

/// All that one answer depends on.
struct AnswerInputs {
  InputSet files = {};
  InputSet variables = {};
  /// False when it may depend on something else too, and so must be asked for each time.
  bool is_complete = false;
  /// The watch has kept a program from gaining privileges, so the answer may be wrong.
  bool was_disturbed = false;
};
void fields(Archive& archive, AnswerInputs& inputs);

/// Looks at each file once, however many answers depend on it.
class InputStates {
 public:
  /// Variables are this process's, with `changes` made.
  FileState of(InputKind kind, std::string_view name, const os::EnvironmentChanges& changes = {});
  bool are_unchanged(const InputSet& inputs, const os::EnvironmentChanges& changes = {});
  /// Whether none has even been written. Only then has a program that ran meanwhile seen those
  /// states.
  bool are_untouched(const InputSet& inputs);

 private:
  FileState of_all(const InputSet& inputs, const os::EnvironmentChanges& changes);

  std::unordered_map<std::uint64_t, FileState> known_;
};

}  // namespace assay::detail
