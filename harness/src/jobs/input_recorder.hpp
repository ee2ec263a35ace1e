// Writes down what the programs that this process starts have read, so that their answer can be
// kept until one of those inputs changes. Whatever it cannot account for makes the record
// incomplete.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "../project/input_states.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {

class InputRecorder {
 public:
  /// There is one to a process, which must then end by `os::exit_now`.
  static InputRecorder& start();

  /// A new record. `data` is what the program finds a copy of in its sandbox. Nothing in the folder
  /// `scratch`, if one is named, is an input.
  void begin(const std::vector<std::string>& data, const std::string& scratch);
  /// `variables` are those that the program says it read, of this process's with `changes` made.
  AnswerInputs finish(const std::optional<std::vector<std::string>>& variables,
                      const os::EnvironmentChanges& changes);

  /// For tests, whose variables are not known: the files so far. A new record begins at once.
  AnswerInputs take_files(const std::string& scratch);

 private:
  struct Seen {
    AnswerInputs inputs = {};
    std::string scratch = {};
    std::set<std::pair<InputKind, std::string>> added = {};
    std::set<std::string> made = {};
    std::vector<std::pair<std::string, FileState>> data = {};
    int programs = 0;
    bool reads_any_variable = false;
  };

  void take(const os::FileUse& use);
  void take_file(const os::FileUse& use);
  void add(InputKind kind, const std::string& path);

  std::mutex mutex_;
  Seen seen_;
  bool is_watching_ = false;
};

}  // namespace assay::detail
