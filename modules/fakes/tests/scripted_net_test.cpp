#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>

#include "assay/fakes.hpp"
#include "assay/system/descriptor.hpp"
#include "failures_of.hpp"

namespace {

using namespace std::chrono_literals;
using assay::Conversation;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// A plain blocking client.
class Client {
 public:
  explicit Client(const assay::ScriptedNet& peer)
      : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(peer.port());
    inet_pton(AF_INET, assay::ScriptedNet::host().c_str(), &address.sin_addr);
    if (connect(socket_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
      error = errno;
    }
  }

  void say(std::string_view bytes) const {
    ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }
  void stop_saying() const { shutdown(socket_.get(), SHUT_WR); }

  /// One read's worth; empty at the end or at an error.
  std::string hear() {
    std::string bytes(65536, '\0');
    const ssize_t count = recv(socket_.get(), bytes.data(), bytes.size(), 0);
    if (count < 0) error = errno;
    bytes.resize(count < 0 ? 0 : static_cast<std::size_t>(count));
    return bytes;
  }
  std::string hear_all() {
    std::string all;
    for (std::string more = hear(); !more.empty(); more = hear()) all += more;
    return all;
  }

  int error = 0;

 private:
  assay::detail::os::Descriptor socket_;
};

TEST(ScriptedNet, FollowsItsScriptAndRecordsRequests) {
  assay::ScriptedNet peer;
  peer.accept(
          Conversation().send("HI").expect("PING").send("PONG").receive_until("\r\n").receive(2))
      .accept(Conversation().receive_all().send("BYE"));
  Client first(peer);
  EXPECT_EQ(first.hear(), "HI");
  first.say("PI");
  EXPECT_THAT(peer.requests(), ElementsAre("PI"));
  first.say("NG");
  EXPECT_EQ(first.hear(), "PONG");
  first.say("line\r");

  Client second(peer);
  second.say("anything");
  second.stop_saying();
  EXPECT_EQ(second.hear_all(), "BYE");

  first.say("\n12");
  EXPECT_EQ(first.hear_all(), "");
  EXPECT_EQ(first.error, 0);
  EXPECT_THAT(peer.requests(), ElementsAre("PINGline\r\n12", "anything"));
  EXPECT_EQ(peer.address(), "127.0.0.1:" + std::to_string(peer.port()));
}

TEST(ScriptedNet, SendsMoreThanASocketHolds) {
  const std::string large(8'000'000, 'x');
  assay::ScriptedNet peer;
  peer.accept(Conversation().expect(large).send(large));
  Client client(peer);
  client.say(large);
  EXPECT_EQ(client.hear_all().size(), large.size());
}

TEST(ScriptedNet, WritesShortAndDelays) {
  assay::ScriptedNet peer;
  peer.accept(Conversation().send_in_pieces("abcde", 2, 1h))
      .accept(Conversation().delay(20ms).send_in_pieces("abcde", 2, 10ms));
  EXPECT_EQ(Client(peer).hear(), "ab");
  const auto start = std::chrono::steady_clock::now();
  EXPECT_EQ(Client(peer).hear_all(), "abcde");
  EXPECT_GE(std::chrono::steady_clock::now() - start, 40ms);
}

TEST(ScriptedNet, Resets) {
  assay::ScriptedNet peer;
  peer.accept(Conversation().expect("GET").send("half").reset());
  Client client(peer);
  client.say("GET");
  EXPECT_EQ(client.hear_all(), "half");
  EXPECT_EQ(client.error, ECONNRESET);
}

TEST(ScriptedNet, JudgesWhatWasSentJustBeforeItsEndAndWaitsForNoDelay) {
  for (int time = 0; time < 100; ++time) {
    assay::ScriptedNet peer;
    peer.accept(Conversation().expect("a").delay(std::chrono::milliseconds::max()).expect("b"));
    Client(peer).say("ab");
    EXPECT_THAT(peer.requests(), ElementsAre("ab"));
  }
}

TEST(ScriptedNet, WhatWasNotForeseenFailsTheTest) {
  EXPECT_THAT(failures_of([] {
                assay::ScriptedNet peer;
                peer.accept(Conversation().expect("PING\n")).accept(Conversation().expect("a"));
                Client wrong(peer);
                wrong.say("PO");
                EXPECT_EQ(wrong.hear_all(), "");
                Client(peer).say("ab");
                const Client extra(peer);
              }),
              ElementsAre(AllOf(HasSubstr(R"(sent "PO")"), HasSubstr(R"(has "PING\n")")),
                          HasSubstr(R"(connection 2: the client sent "b" after the last step)"),
                          HasSubstr("did not foresee connection 3")));
}

TEST(ScriptedNet, WhatWasLeftUnusedFailsTheTest) {
  EXPECT_THAT(failures_of([] {
                assay::ScriptedNet peer;
                peer.accept(Conversation().receive(4)).accept(Conversation());
                Client(peer).say("\x01");
              }),
              ElementsAre(HasSubstr(R"(waited for 4 bytes, and the client sent only "\x01")"),
                          HasSubstr("connection 2 never came")));
}

TEST(ScriptedNet, RefusesAScriptThatCannotWork) {
  EXPECT_THROW(Conversation().reset().send("late"), assay::Error);
  EXPECT_THROW(Conversation().send_in_pieces("text", 0), assay::Error);
  EXPECT_THROW(Conversation().receive_until(""), assay::Error);
}

}  // namespace
