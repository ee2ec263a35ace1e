#include "build.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <thread>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "cmake_cache.hpp"

namespace assay::detail {
namespace {

bool uses_ninja(const Project& project) {
  return value_of(project.records, "generator").starts_with("Ninja");
}

std::string ninja_manifest(const Project& project) {
  return project.is_multi_config ? fmt::format("build-{}.ninja", project.configuration)
                                 : "build.ninja";
}

/// The build tools that are at work in the project's build folder.
struct RunningBuilds {
  /// One that this process descends from, such as `ninja test`, or 0.
  int outer = 0;
  /// Any that it does not descend from. Make starts one for each target that it works on.
  bool others = false;
  bool outer_has_other_jobs = false;

  explicit RunningBuilds(const Project& project) {
    const std::string program = value_of(project.records, "make_program");
    const std::set<std::string> names = {os::file_name(program), "ninja", "make", "gmake"};
    const std::string folder = os::real_path(project.build_dir);
    std::set<int> tools;
    for (const int id : os::processes_in(folder)) {
      if (names.contains(os::process_info(id).value_or(os::ProcessInfo()).name)) tools.insert(id);
    }
    if (tools.empty()) return;
    for (auto process = os::process_info(os::process_id()); process;
         process = os::process_info(process->parent)) {
      if (tools.erase(process->id) > 0) outer = process->id;
    }
    others = !tools.empty();
    const auto is_job = [&](const os::ProcessInfo& process) { return process.parent == outer; };
    outer_has_other_jobs = outer != 0 && std::ranges::count_if(os::all_processes(), is_job) > 1;
  }
};

/// Whether Ninja was asked for just one target, other than `all`: with no other job running, what
/// runs this is then the last thing that it has to do.
bool has_one_goal(int ninja) {
  std::vector<std::string> goals;
  const std::vector<std::string> words = os::command_line_of(ninja);
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!word.starts_with('-')) {
      goals.push_back(word);
    } else if (word.size() == 2 &&
               std::string_view("Cfjkldtw").find(word[1]) != std::string_view::npos) {
      ++i;
    }
  }
  return goals.size() == 1 && goals[0] != "all" && !goals[0].starts_with("all:");
}

bool is_up_to_date(const Project& project, std::vector<std::string> targets) {
  // The step that runs this may be a part of `all`, which is then never up to date.
  std::erase(targets, "all");
  // Through another file, or a dry run would stop at the step that checks for new sources.
  const std::string manifest = project.state_dir + "/dry-run.ninja";
  os::publish_file(manifest, fmt::format("include {}\n", ninja_manifest(project)));
  os::Spawn how{.arguments = {value_of(project.records, "make_program"), "-n", "-f", manifest},
                .folder = project.build_dir};
  how.arguments.insert(how.arguments.end(), targets.begin(), targets.end());
  return os::run_capturing(how).output.find("no work to do") != std::string::npos;
}

/// What one of its tools prints. As a dry run it writes nothing, so it may run beside a build.
std::string ask_ninja(const Project& project, const std::vector<std::string>& tool) {
  if (!uses_ninja(project)) return {};
  os::Spawn how{.arguments = {value_of(project.records, "make_program"), "-n", "-f",
                              ninja_manifest(project), "-t"},
                .folder = project.build_dir};
  how.arguments.insert(how.arguments.end(), tool.begin(), tool.end());
  return os::run_capturing(how).output;
}

bool says_nothing_happened(std::string_view line) {
  return std::ranges::any_of(
      std::array{"ninja: no work to do", "Built target ", "build stopped: interrupted by user",
                 "] Re-checking globbed directories"},
      [&](const char* phrase) { return line.find(phrase) != std::string_view::npos; });
}

os::Spawn build_command(const Project& project, const std::vector<std::string>& targets) {
  // A step of the build that runs the tests would otherwise wait for this very build.
  os::Spawn how{.arguments = {}, .environment = {"ASSAY_BUILD=0"}, .folder = project.build_dir};
  if (uses_ninja(project)) {
    // Starting CMake would take longer than Ninja takes to find that there is nothing to do.
    how.arguments = {value_of(project.records, "make_program"), "-f", ninja_manifest(project)};
    const std::string level = os::get_variable("CMAKE_BUILD_PARALLEL_LEVEL").value_or("");
    if (parse_unsigned(level)) how.arguments.push_back("-j" + level);
  } else {
    how.arguments = {project.cmake,
                     "--build",
                     ".",
                     "--parallel",
                     std::to_string(os::processor_count()),
                     "--config",
                     project.configuration,
                     "--target"};
  }
  how.arguments.insert(how.arguments.end(), targets.begin(), targets.end());
  return how;
}

void run_build(const Project& project, const std::vector<std::string>& targets) {
  os::Spawn how = build_command(project, targets);
  os::Pipe pipe = os::make_pipe();
  how.output = how.errors = pipe.write.get();
  os::Child build = os::spawn(how);
  pipe.write.close();

  std::string pending;
  std::array<char, 4096> buffer{};
  while (const std::size_t count = os::read_some(pipe.read.get(), buffer)) {
    pending.append(buffer.data(), count);
    const std::size_t whole = pending.rfind('\n') + 1;
    for (const std::string_view line : lines(std::string_view(pending).substr(0, whole))) {
      if (!says_nothing_happened(line))
        os::write_all(os::standard_errors, fmt::format("{}\n", line));
    }
    pending.erase(0, whole);
  }
  os::write_all(os::standard_errors, pending);
  if (!build.wait().succeeded()) throw BuildFailed(Error("the build failed, so no test was run"));
}

}  // namespace

std::vector<std::string> files_generated_in(const Project& project) {
  constexpr std::string_view rule = ": CUSTOM_COMMAND";
  const std::string listed = ask_ninja(project, {"targets", "all"});
  std::vector<std::string> files;
  for (std::string_view line : lines(listed)) {
    line = trim(line);
    if (line.ends_with(rule))
      files.push_back(os::absolute_path(std::string(line.substr(0, line.size() - rule.size())),
                                        project.build_dir));
  }
  return files;
}

std::vector<std::string> files_compiled_in(const Project& project) {
  const std::string listed = ask_ninja(project, {"deps"});
  std::set<std::string_view> seen;
  std::vector<std::string> files;
  for (const std::string_view line : lines(listed)) {
    if (line.starts_with("    ") && seen.insert(line).second)
      files.push_back(os::absolute_path(std::string(trim(line)), project.build_dir));
  }
  return files;
}

bool configure_again(const std::string& build_dir) {
  const std::string cmake = cache_entry(build_dir, "CMAKE_COMMAND");
  if (cmake.empty()) return false;
  const os::FileLock one_at_a_time(build_dir + "/.assay");
  return os::spawn({.arguments = {cmake, build_dir}, .output = os::Spawn::null}).wait().succeeded();
}

void refuse_moved_build(const Project& project) {
  throw error(
      "this build folder was made at {} and has been moved or copied. Run cmake for its new "
      "place, or move tests with `assay pack`",
      project.build_dir);
}

void build_targets(const Project& project, const std::vector<std::string>& targets) {
  for (bool said = false;; said = true) {
    {
      const os::FileLock one_at_a_time(project.build_dir + "/.assay");
      const RunningBuilds running(project);
      // CMake's top Makefile makes its goals one after another, so it needs no look at them.
      const bool outer_is_busy =
          running.outer != 0 &&
          (uses_ninja(project) ? running.outer_has_other_jobs || !has_one_goal(running.outer)
                               : running.others);
      if (outer_is_busy) {
        if (uses_ninja(project) && is_up_to_date(project, targets)) return;
        throw BuildFailed(
            error("the tests may be out of date, and {} is still building in this folder. Build "
                  "first and then run the tests, or use the check target. A step of the build "
                  "that runs tests needs ASSAY_BUILD=0",
                  uses_ninja(project) ? "Ninja" : "Make"));
      }
      if (running.outer != 0 || !running.others) return run_build(project, targets);
    }
    if (!said) {
      os::write_all(os::standard_errors,
                    fmt::format("assay: waiting for the build in {} to end\n", project.build_dir));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace assay::detail
