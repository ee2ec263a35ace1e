// How a command shows a run: as it goes on, and once it is over. With --json, standard output
// carries the JSON alone, and all that is meant for people goes to standard error.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "assay/harness/command.hpp"
#include "assay/harness/run_report.hpp"

namespace assay::detail {

struct ReportFile {
  std::string option;
  std::string path;  ///< Empty when it is not wanted.
  std::function<std::string(const RunReport&)> text_of;
};

struct ReportOptions {
  bool json = false;
  std::string junit_file;
  bool junit_places = false;
  std::string html_file;
  std::vector<ReportFile> other_files;
  /// Each failure is shown in full as it comes, and a run that is interrupted is of no interest.
  bool is_watched = false;

  /// With --json, or a file that is standard output under another name.
  bool takes_standard_output() const;
};
/// Adds --json, --junit and --html.
void add_options(std::vector<Option>& options, ReportOptions& report);

/// Throws Error when --junit or --html names `input`, a file that the command reads.
void refuse_to_overwrite(const std::string& input, const ReportOptions& options);

/// A live bar on a terminal, else plain lines. Pass false for `live_bar` when something else also
/// writes to the terminal, as tests do under --no-capture.
std::unique_ptr<RunObserver> make_progress(const ReportOptions& options, bool live_bar);

/// Prints the failures and the summary, and writes the files that were asked for. Gives `failure`
/// when a test failed or is stale, or the run was interrupted. A file that cannot be written
/// throws Error, after all else has been shown.
ExitCode publish(const RunReport& report, const ReportOptions& options);

/// Reads what --json printed. Throws Error, naming the file and the cause, for anything else.
RunReport read_report(const std::string& path);

}  // namespace assay::detail
