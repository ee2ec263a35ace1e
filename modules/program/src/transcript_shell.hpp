// The surroundings that a transcript's shell runs in: cram's variables and folders, and the
// package's programs first on PATH.
#pragma once

#include <string>
#include <vector>

#include "assay/supervisor/suite.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {

class TranscriptShell {
 public:
  TranscriptShell(const Suite& suite, const std::string& transcript);

  /// A shell that takes its script on standard input.
  const os::Spawn& launch() const { return launch_; }
  /// Folders that differ between runs or between machines, longest first.
  const std::vector<std::string>& changing_paths() const { return changing_paths_; }

  /// The shell's standard input. Its commands get an empty one, or they would eat the script.
  static std::string input_for(const std::string& script);
  /// `output` with no sign, in the shell's messages, of how it was given its script.
  static std::string as_under_cram(std::string_view output);

 private:
  os::Spawn launch_;
  std::vector<std::string> changing_paths_;
};

}  // namespace assay::detail
