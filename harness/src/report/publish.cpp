#include <algorithm>
#include <map>
#include <random>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/harness/reporting.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "formats.hpp"
#include "progress.hpp"

namespace assay::detail {
namespace {

void print_json(const RunReport& report) {
  constexpr std::size_t piece_size = 1 << 16;
  std::string piece;
  const auto flush = [&] {
    if (!os::write_all(os::standard_output, piece))
      os::throw_errno("write the JSON report to standard output");
    piece.clear();
  };
  write_json_report(report, [&](std::string_view text) {
    piece += text;
    if (piece.size() >= piece_size) flush();
  });
  flush();
}

/// Only a file is replaced. What has been opened for this program, as by `>>`, is written on.
void write_report(const std::string& path, std::string_view text) {
  for (const int stream : {os::standard_output, os::standard_errors}) {
    if (!os::is_open_as(path, stream)) continue;
    if (!os::write_all(stream, text)) os::throw_errno("write", path);
    return;
  }
  const bool is_stream = os::exists(path) && !os::is_regular_file(path);
  is_stream ? os::overwrite_file(path, text) : os::write_atomically(path, text);
}

/// Test cases get their places on the CI services that are known to take them, or on request.
std::string junit_for_this_reader(const RunReport& report, bool wants_places) {
  for (const char* name : {"GITHUB_WORKSPACE", "CI_PROJECT_DIR", "BUILDKITE_BUILD_CHECKOUT_PATH"}) {
    if (const std::string workspace = os::get_variable(name).value_or(""); !workspace.empty())
      return junit_report(report, workspace);
  }
  const bool has_places = wants_places || os::get_variable("CIRCLECI");
  return has_places ? junit_report(report, os::current_folder()) : junit_report(report);
}

std::vector<ReportFile> wanted_files(const ReportOptions& options) {
  const auto junit = [&options](const RunReport& report) {
    return junit_for_this_reader(report, options.junit_places);
  };
  std::vector<ReportFile> files = {{"--junit", options.junit_file, junit},
                                   {"--html", options.html_file, html_report}};
  files.insert(files.end(), options.other_files.begin(), options.other_files.end());
  std::erase_if(files, [](const ReportFile& file) { return file.path.empty(); });
  return files;
}

void print_for_people(const RunReport& report, const ReportOptions& options) {
  const Console console(options.takes_standard_output());
  const auto print = [&](std::string_view text) { console.write(text); };
  if (options.is_watched) return write_text_summary(report, console.palette(), print);
  const std::string annotations =
      os::get_variable("GITHUB_ACTIONS").value_or("").empty()
          ? ""
          : github_annotations(report, os::get_variable("GITHUB_WORKSPACE").value_or(""));
  if (annotations.empty()) return write_text_report(report, console.palette(), print);

  // The text repeats what tests printed, and GitHub must not take any of that for a command.
  std::random_device random;
  const std::string token = fmt::format("assay-{:08x}{:08x}", random(), random());
  print(fmt::format("{}::stop-commands::{}\n", annotations, token));
  write_text_report(report, console.palette(), print);
  print(fmt::format("::{}::\n", token));
}

}  // namespace

bool ReportOptions::takes_standard_output() const {
  return json || std::ranges::any_of(wanted_files(*this), [](const ReportFile& file) {
           return os::is_open_as(file.path, os::standard_output);
         });
}

void add_options(std::vector<Option>& options, ReportOptions& report) {
  options.push_back(
      {"--json", "", "Print the report as JSON; all else goes to standard error", &report.json});
  options.push_back({"--junit", "FILE", "Write the report as JUnit XML", &report.junit_file});
  options.push_back({"--junit-places", "",
                     "Give each JUnit case its file and line, on any CI service",
                     &report.junit_places});
  options.push_back(
      {"--html", "FILE", "Write the report as one self-contained page", &report.html_file});
}

void refuse_to_overwrite(const std::string& input, const ReportOptions& options) {
  for (const std::string& output : {options.junit_file, options.html_file}) {
    if (!input.empty() && !output.empty() && os::real_path(output) == os::real_path(input))
      throw error("{} is to be read, and would be overwritten; name another file to write", input);
  }
}

std::unique_ptr<RunObserver> make_progress(const ReportOptions& options, bool live_bar) {
  const Console console(options.takes_standard_output());
  return std::make_unique<Progress>(console, live_bar && os::is_terminal(console.descriptor()),
                                    options.is_watched);
}

ExitCode publish(const RunReport& report, const ReportOptions& options) {
  // One destination that fails must not cost the results in the others.
  std::vector<std::string> problems;
  const auto attempt = [&](bool wanted, FunctionRef<void()> deliver) {
    try {
      if (wanted) deliver();
    } catch (const Error& problem) {
      problems.emplace_back(problem.what());
    }
  };
  std::map<std::string, std::string> writers;
  for (const ReportFile& file : wanted_files(options)) {
    attempt(true, [&] {
      if (options.json && os::is_open_as(file.path, os::standard_output))
        throw error("cannot write {}: it is standard output, where --json goes", file.path);
      const auto [first, is_new] = writers.try_emplace(os::real_path(file.path), file.option);
      if (!is_new) {
        throw error("{} and {} both name {}; give each a file of its own", first->second,
                    file.option, file.path);
      }
      write_report(file.path, file.text_of(report));
    });
  }
  attempt(options.json, [&] { print_json(report); });
  print_for_people(report, options);
  if (!problems.empty()) throw Error(join(problems, "\n"));
  return succeeded(report) ? ExitCode::success : ExitCode::failure;
}

RunReport read_report(const std::string& path) {
  const std::string text = os::read_file(path);
  try {
    return parse_json_report(text);
  } catch (const Error& problem) {
    throw error("{} is not a report from `assay run --json`: {}", path, problem.what());
  }
}

}  // namespace assay::detail
