#include "hosts.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <map>
#include <set>
#include <utility>

#include "../report/formats.hpp"
#include "../run/stored_outcomes.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/base/time.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/process.hpp"
#include "assay/system/signals.hpp"
#include "merge.hpp"
#include "pack.hpp"

namespace assay::detail {
namespace {

/// More than one, so that a quick host takes work from a slow one and a lost shard costs less; not
/// many, since the pack travels with each.
constexpr std::size_t shards_per_host = 2;

/// Never asks for a password, and notices within a minute that a host has gone silent.
constexpr std::string_view patient_ssh =
    "ssh -o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=15 -o ServerAliveCountMax=3";

std::string shard_script(const std::vector<std::string>& arguments) {
  // The trap has it wait for the harness, which must end before its folder is removed.
  std::string script = "trap : HUP INT TERM\ncd \"$(dirname \"$0\")\" || exit\n";
  for (const char* name : {"ASSAY_CASES", "ASSAY_TIMEOUT_SCALE"}) {
    if (const auto value = os::get_variable(name))
      script += fmt::format("export {}={}\n", name, shell_quote(*value));
  }
  // A run that was interrupted, as by its host's shutting down, is lost too.
  return script +
         fmt::format(R"(./assay run --json --tests-from "shard-$1.txt" {} >"$$.json" 2>"$$.log"
if [ $? -le 1 ] && [ -s "$$.json" ] && ! head -n 1 "$$.json" | grep -q '"interrupted":true'; then
  cat "$$.json"
else
  tail -n 20 "$$.log" >&2
  exit 1
fi
)",
                     shell_command(arguments));
}

class HostsRun {
 public:
  HostsRun(const std::vector<SelectedTest>& tests, const RemoteRun& remote, RunObserver& observer)
      : tests_(tests),
        remote_(remote),
        observer_(observer),
        count_(static_cast<int>(std::min(tests.size(), remote.hosts.size() * shards_per_host))),
        shards_(split_evenly(names_of(tests), count_, remote.times)) {}

  RunReport run(const Project& project) {
    const auto start = Clock::now();
    make_archive(project);
    observer_.run_started(tests_.size(), static_cast<int>(remote_.hosts.size()));
    const bool interrupted = follow_parallel();
    if (!interrupted) name_idle_hosts();
    observer_.run_finished();
    RunReport report = in_test_order(join_reports(std::move(delivered_)), interrupted);
    report.duration_ms = milliseconds_in(Clock::now() - start);
    return report;
  }

 private:
  std::string file(std::string_view name) const { return fmt::format("{}/{}", work_.path(), name); }

  void make_archive(const Project& project) const {
    stage_pack(project, contents_for(project, tests_), file("tests"));
    std::map<int, std::string> lists;
    for (std::size_t i = 0; i < tests_.size(); ++i)
      lists[shards_[i]] += tests_[i].test->name + "\n";
    for (const auto& [shard, list] : lists)
      os::publish_file(file(fmt::format("tests/shard-{}.txt", shard)), list);
    os::publish_file(file("tests/run-shard"), shard_script(remote_.arguments));
    archive_pack(project, file("tests"), file("tests.tar.gz"));
  }

  os::Child start_parallel() const {
    os::publish_file(file("hosts"), join(remote_.hosts, "\n") + "\n");
    // Nothing is transferred for the login ":", which is this machine.
    // Parallel cleans up only after a shard that has ended, on a host that it still reaches.
    const std::string command = fmt::format(
        "trap 'case $PWD in */.parallel/tmp/?*) rm -rf \"$PWD\";; esac; exit 1' HUP INT PIPE TERM; "
        "test -f tests.tar.gz || cp {} .; tar xzf tests.tar.gz && sh tests/run-shard {{}}",
        shell_quote(file("tests.tar.gz")));
    // Parallel gives a failed job to a host where it has not failed yet, so each gets two tries.
    std::vector<std::string> words = {"parallel",
                                      "--plain",
                                      "--will-cite",
                                      "--sshloginfile",
                                      file("hosts"),
                                      "--jobs",
                                      "1",
                                      "--retries",
                                      std::to_string(2 * remote_.hosts.size()),
                                      "--workdir",
                                      "...",
                                      "--transferfile",
                                      file("./tests.tar.gz"),
                                      "--cleanup",
                                      "--joblog",
                                      file("joblog"),
                                      "--results",
                                      file("shard-{}"),
                                      command,
                                      ":::"};
    for (int shard = 1; shard <= count_; ++shard) words.push_back(std::to_string(shard));
    return os::spawn(
        {.arguments = words,
         .environment = {"PARALLEL_HOME=" + work_.path(), "TMPDIR=" + work_.path(),
                         "PARALLEL_SHELL=/bin/sh",
                         "PARALLEL_SSH=" +
                             os::get_variable("PARALLEL_SSH").value_or(std::string(patient_ssh))},
         .output = os::Spawn::null,
         .errors = complaints_.write.get(),
         .own_group = true});
  }

  /// Gives whether a signal ended the run.
  bool follow_parallel() {
    os::Interrupts interrupts;
    os::Child parallel = start_parallel();
    os::set_blocking(complaints_.read.get(), false);
    bool stopping = false;
    for (bool ended = false; !ended;) {
      std::array<os::Interest, 2> interests = {
          {{parallel.exit_descriptor()}, {stopping ? -1 : interrupts.descriptor()}}};
      os::wait_for(interests, std::chrono::milliseconds(100));
      if (!stopping && interrupts.received() != 0) {
        stopping = true;
        parallel.signal(SIGTERM);
      }
      ended = parallel.poll().has_value();
      pass_on_complaints();
      collect_finished_shards();
      observer_.tick();
    }
    return stopping;
  }

  void pass_on_complaints() {
    std::array<char, 16384> buffer{};
    while (const std::size_t size = os::read_arrived(complaints_.read.get(), buffer).value_or(0)) {
      observer_.notice({buffer.data(), size});
    }
  }

  /// The job log has a heading, then a line for each shard that parallel is done with.
  void collect_finished_shards() {
    enum Column { sequence = 0, host = 1, status = 6, columns = 9 };
    const std::string log = os::read_file_if_present(file("joblog")).value_or("");
    for (const std::string_view line : lines(log)) {
      const auto cells = split(line, '\t');
      const auto shard = static_cast<int>(parse_unsigned(cells[sequence]).value_or(0));
      if (cells.size() < columns || shard == 0 || !finished_.insert(shard).second) continue;
      if (cells[status] == "0") {
        collect(shard, cells[host]);
        continue;
      }
      const std::string why =
          os::read_file_if_present(file(fmt::format("shard-{}.err", shard))).value_or("");
      observer_.notice(fmt::format("shard {}/{} was lost on every host, last on {}:\n{}", shard,
                                   count_, cells[host], indent(why, "  ")));
    }
  }

  void collect(int shard, std::string_view host) {
    const std::string name = fmt::format("shard-{}", shard);
    try {
      // A login script may have printed something first.
      const std::string text = os::read_file(file(name));
      delivered_.push_back({name, parse_json_report(std::string_view(text).substr(
                                      std::min(text.find("{\"format\""), text.size())))});
    } catch (const Error& problem) {
      observer_.notice(fmt::format("shard {}/{} came back damaged from {}: {}", shard, count_, host,
                                   problem.what()));
      return;
    }
    useful_hosts_.emplace(host);
    const RunReport& report = delivered_.back().report;
    observer_.notice(fmt::format("shard {}/{} ran {} on {}", shard, count_,
                                 counted(report.tests.size(), "test"), host));
    for (const Outcome& test : report.tests) observer_.test_finished(test);
  }

  /// Parallel passes over a dead host in silence.
  void name_idle_hosts() {
    if (std::cmp_less(count_, remote_.hosts.size())) return;
    for (const std::string& login : remote_.hosts) {
      const auto is_this = [&](const std::string& host) { return login.ends_with(host); };
      if (std::ranges::none_of(useful_hosts_, is_this))
        observer_.notice(fmt::format("{} delivered no shard; try logging in to it", login));
    }
  }

  RunReport in_test_order(RunReport joined, bool interrupted) const {
    std::map<std::string, Outcome*, std::less<>> by_name;
    for (Outcome& test : joined.tests) by_name[test.name] = &test;
    RunReport report{.tests = {}, .jobs = joined.jobs, .interrupted = interrupted};
    report.tests.reserve(tests_.size());
    for (std::size_t i = 0; i < tests_.size(); ++i) {
      if (const auto found = by_name.extract(tests_[i].test->name)) {
        report.tests.push_back(std::move(*found.mapped()));
        continue;
      }
      report.tests.push_back(unrun_outcome(
          tests_[i], Status::stale,
          interrupted ? "not run: the run was interrupted"
                      : fmt::format("no host delivered shard {}/{}", shards_[i], count_)));
    }
    return report;
  }

  const std::vector<SelectedTest>& tests_;
  const RemoteRun& remote_;
  RunObserver& observer_;
  int count_;
  std::vector<int> shards_;
  os::TemporaryFolder work_{os::temporary_root()};
  os::Pipe complaints_ = os::make_pipe();
  std::set<int> finished_;
  std::set<std::string> useful_hosts_;
  std::vector<ReportPart> delivered_;
};

}  // namespace

RunReport run_on_hosts(const Project& project, const std::vector<SelectedTest>& tests,
                       const RemoteRun& remote, RunObserver& observer) {
  for (const char* tool : {"parallel", "rsync"}) {
    if (!os::find_on_path(tool))
      throw error("--hosts needs `{0}` on PATH; on Debian, `apt install {0}`", tool);
  }
  return HostsRun(tests, remote, observer).run(project);
}

}  // namespace assay::detail
