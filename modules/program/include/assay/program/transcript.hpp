// Transcripts: files of shell commands and their output, in cram's format, each of them one test.
#pragma once

#include <string>

#include "assay/supervisor/suite.hpp"

namespace assay::detail {

/// Runs the file at the absolute `path` in the test's working folder, and reports into the test.
/// It writes nothing to the file: a difference is recorded for `assay update`.
void run_transcript(const Suite& suite, const std::string& path);

}  // namespace assay::detail
