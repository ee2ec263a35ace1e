// `assay run --hosts`, against real ssh servers that each test starts on loopback with new keys.
#include <gmock/gmock.h>
#include <unistd.h>

#include <assay/integration.hpp>
#include <assay/test.hpp>
#include <csignal>
#include <thread>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/process_tree.hpp"
#include "sample_project.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;
using testing::HasSubstr;
using testing::SizeIs;

/// An ssh server whose sessions start in a folder of its own, with `variables` set.
class LoopbackHost {
 public:
  explicit LoopbackHost(const std::string& name, const std::string& variables = "")
      : folder_(temp_dir() / name) {
    os::make_folders(home());
    for (const char* key : {"/host-key", "/user-key"}) {
      run_tool({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder_ + key}).checked();
    }
    const int port = free_port();
    os::publish_file(folder_ + "/known", fmt::format("[127.0.0.1]:{} {}", port,
                                                     os::read_file(folder_ + "/host-key.pub")));
    os::publish_file(folder_ + "/client", fmt::format(R"(HostName 127.0.0.1
Port {1}
IdentityFile {0}/user-key
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile {0}/known
KexAlgorithms curve25519-sha256
BatchMode yes
)",
                                                      folder_, port));
    os::publish_file(folder_ + "/server", fmt::format(R"(ListenAddress 127.0.0.1:{1}
HostKey {0}/host-key
AuthorizedKeysFile {0}/user-key.pub
AuthenticationMethods publickey
StrictModes no
PidFile none
LogLevel ERROR
SetEnv HOME={0}/home TMPDIR={0} SAMPLE_LOG={0}/log {2}
ForceCommand cd && eval "$SSH_ORIGINAL_COMMAND"
)",
                                                      folder_, port, variables));
    // Started by root, sshd needs the empty folder that its service would have made.
    if (geteuid() == 0) os::make_folders("/run/sshd");
    server_ = start_on_path("/usr/sbin/sshd", {"-D", "-e", "-f", folder_ + "/server"});
    server_.wait_for_port(port);
    login_ = fmt::format("ssh -F {}/client {}", folder_, name);
  }

  const std::string& login() const { return login_; }
  std::string home() const { return folder_ + "/home"; }
  /// A line for each of the sample's `Visits` tests that started here.
  std::string visits() const { return os::read_file_if_present(folder_ + "/log").value_or(""); }
  void wait_for_a_visit(const Process& run) const {
    while (visits().empty() && run.running())
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  /// As a power cut: the server and all that runs under it are gone at once.
  void stop() {
    const auto sessions = os::descendants(server_.id());
    server_.signal(SIGKILL);
    for (const os::ProcessInfo& process : sessions) os::send_signal(process.id, SIGKILL);
  }

 private:
  std::string folder_;
  std::string login_;
  Process server_;
};

class Hosts : public testing::Test {
 protected:
  Process start(const std::string& hosts, const Arguments& more = {}) {
    const std::string file = temp_dir() / "hosts";
    os::publish_file(file, hosts);
    Arguments words = {toolchain().assay, "run", "-B", project.binary(), "--json", "--hosts", file};
    words.insert(words.end(), more.begin(), more.end());
    return start_on_path(tool_command(words, {.env = {"HOME=" + temp_dir().string()}}));
  }

  static ToolRun finish(Process& run) {
    const ProgramOutput output = run.wait(std::chrono::minutes(5));
    return {"assay run --hosts", output.status, output.out, output.err};
  }

  SampleProject project = SampleProject::shared(files_in("integration/scale/sample"));
};

TEST_F(Hosts, ShareTheTestsAndAFailingOneIsNotRunAgain) {
  const LoopbackHost first("first", "SAMPLE_FAILS=3");
  const LoopbackHost second("second", "SAMPLE_FAILS=3");
  Process process = start("\xef\xbb\xbf# saved on Windows\r\n" + first.login() + "\r\n\r\n" +
                          second.login() + "\r\n");
  const ToolRun run = finish(process);
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_THAT(run.err, HasSubstr("\n17 passed, 1 failed, 0 skipped\n"));
  EXPECT_THAT(detail::lines(first.visits() + second.visits()), SizeIs(8));
  for (const LoopbackHost* host : {&first, &second}) {
    EXPECT_NE(host->visits(), "");
    EXPECT_THAT(os::list_folder(host->home() + "/.parallel/tmp"), SizeIs(0));
  }
}

TEST_F(Hosts, TheReportIsWholeWhenOneStopsInMidRun) {
  const LoopbackHost steady("steady");
  LoopbackHost doomed("doomed", "SAMPLE_HANGS=1");
  Process process = start(steady.login() + "\n" + doomed.login() + "\n", {"-R", "Visits"});
  doomed.wait_for_a_visit(process);
  doomed.stop();
  const ToolRun run = finish(process);
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.err, HasSubstr("\n8 passed, 0 failed, 0 skipped\n"));
  EXPECT_THAT(run.err, HasSubstr("doomed delivered no shard"));
  EXPECT_NE(doomed.visits(), "");
  EXPECT_THAT(detail::lines(steady.visits()), SizeIs(8));
}

TEST_F(Hosts, TestsThatNoHostDeliveredAreStale) {
  LoopbackHost gone("gone");
  gone.stop();
  Process process = start(gone.login() + "\n", {"-R", "Core.Links"});
  const ToolRun run = finish(process);
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_THAT(run.err, HasSubstr("Connection refused"));
  EXPECT_THAT(run.err, HasSubstr("STALE Core.Links: no host delivered shard 1/1"));
}

TEST_F(Hosts, CtrlCEndsTheRunAndReportsWhatIsKnown) {
  const LoopbackHost stuck("stuck", "SAMPLE_HANGS=1");
  Process process = start(stuck.login() + "\n", {"-R", "Visits"});
  stuck.wait_for_a_visit(process);
  process.signal(SIGINT);
  const ToolRun run = finish(process);
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_THAT(run.err, HasSubstr("interrupted\n0 passed, 0 failed, 0 skipped, 8 stale\n"));
  const auto copies = [&] { return os::list_folder(stuck.home() + "/.parallel/tmp"); };
  for (int waits = 0; waits < 600 && !copies().empty(); ++waits)
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  EXPECT_THAT(copies(), SizeIs(0));
}

TEST_F(Hosts, TheirOutcomesJoinThoseOfTestsThatNeedCtestAndAreKeptHere) {
  project.append("CMakeLists.txt",
                 "add_test(NAME plain COMMAND true)\n"
                 "assay_add_program_test(smoke MODULE twin COMMAND false)\n");
  Process process = start(":\n", {"-R", "plain|twin:smoke"});
  const ToolRun run = finish(process);
  EXPECT_THAT(run.err, HasSubstr("\n1 passed, 1 failed, 0 skipped\n"));
  const detail::Outcome kept = project.outcome("twin:smoke");
  EXPECT_EQ(kept.status, detail::Status::failed);
  EXPECT_EQ(kept.file, project.source("CMakeLists.txt"));
  EXPECT_THAT(kept.rerun, HasSubstr(project.binary()));
}

TEST_F(Hosts, GetTheOptionsOfTheRun) {
  project.append("CMakeLists.txt", R"cmake(
    assay_add_program_test(told COMMAND sh -c "echo \"$ASSAY_SEED $WORDS\"; false")
    assay_add_program_test(hangs COMMAND sleep 600))cmake");
  Process told = start(
      ":\n", {"-R", "told", "--seed", "7", "--retries", "1", "--wrapper", "env 'WORDS=a $b'"});
  const detail::Outcome test = finish(told).test("told");
  EXPECT_EQ(test.output, "7 a $b\n");
  EXPECT_THAT(test.attempts, SizeIs(1));
  Process hangs = start(":\n", {"-R", "hangs", "--timeout", "0.05"});
  EXPECT_THAT(finish(hangs).err, HasSubstr("exceeded 50 ms"));
}

TEST_F(Hosts, AFileWithNoHostIsAWrongCall) {
  Process process = start("# nobody\n");
  const ToolRun run = finish(process);
  EXPECT_EQ(run.status, 2) << run;
  EXPECT_THAT(run.err, HasSubstr("names no host"));
}

}  // namespace
}  // namespace assay::samples
