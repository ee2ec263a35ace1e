#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "assay/system/channel.hpp"
#include "assay/system/memory.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail::os {
namespace {

TEST(Child, HasItsStatusThoughTheProgramIgnoresSigchld) {
  std::signal(SIGCHLD, SIG_IGN);
  {
    Child spawned = spawn({{"sh", "-c", "exit 3"}});
    std::optional<Child> forked = fork_child();
    if (!forked) exit_now(std::signal(SIGCHLD, SIG_DFL) == SIG_IGN ? 4 : 5);
    EXPECT_EQ(spawned.wait().code, 3);
    EXPECT_EQ(forked->wait().code, 4);
  }
  EXPECT_EQ(std::signal(SIGCHLD, SIG_DFL), SIG_IGN);
}

TEST(MemoryGauge, CountsPagesThatForksShareOnce) {
  constexpr std::int64_t size = 64 << 20;
  MemoryGauge gauge(process_id());
  const std::vector<char> touched(size, 'x');
  const std::int64_t alone = gauge.resident_bytes(0);
  EXPECT_GT(alone, size);
  std::optional<Child> child = fork_child();
  if (!child) exit_now(pause());
  EXPECT_GT(gauge.resident_bytes(INT64_MAX), alone + size);
  EXPECT_LT(gauge.resident_bytes(alone), alone + size / 2);
  EXPECT_EQ(touched.back(), 'x');
}

TEST(Channel, CarriesWholeMessagesOfAnySize) {
  auto ends = Channel::make_pair();
  const std::string large(3'000'000, 'x');
  const std::jthread sender([&] {
    for (const std::string& message : {std::string(), large, std::string("last")})
      ends.first.send(message);
    ends.first.close();
  });
  EXPECT_EQ(ends.second.receive(), "");
  EXPECT_TRUE(ends.second.receive() == large);
  EXPECT_EQ(ends.second.receive(), "last");
  EXPECT_EQ(ends.second.receive(), std::nullopt);
}

}  // namespace
}  // namespace assay::detail::os
