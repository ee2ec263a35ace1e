#include <arpa/inet.h>
#include <gmock/gmock.h>

#include <csignal>

#include "../../tests/failures_of.hpp"
#include "assay/http.hpp"
#include "assay/system/process.hpp"

namespace {

namespace os = assay::detail::os;
using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr int curl_receive_failed = 56;

os::Captured curl(const std::string& url, const std::vector<std::string>& options = {}) {
  os::Spawn how{.arguments = {"curl", "-q", "-sS", "--noproxy", "*", url}};
  how.arguments.insert(how.arguments.end(), options.begin(), options.end());
  return os::run_capturing(how);
}

os::Descriptor send_to(const assay::ScriptedHttp& server, std::string_view bytes) {
  os::Descriptor client(socket(AF_INET, SOCK_STREAM, 0));
  const sockaddr_in address{AF_INET, htons(server.port()), {htonl(INADDR_LOOPBACK)}, {}};
  EXPECT_EQ(connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  EXPECT_TRUE(os::write_all(client.get(), bytes));
  return client;
}

TEST(ScriptedHttp, RepliesAsScriptedAndRecordsRequests) {
  assay::ScriptedHttp server;
  server.expect("GET", "/users", {.status = 503})
      .expect("GET", "/users", {.body = "[]", .headers = {{"content-type", "application/json"}}})
      .expect("PUT", "/users/a%20b?force=1", {.status = 201, .headers = {{"Location", "/there"}}});

  EXPECT_THAT(
      curl(server.url("/users/a%20b?force=1"), {"-i", "-XPUT", "-d", "x=1", "-HKey: k"}).output,
      AllOf(HasSubstr("201 Created"), HasSubstr("Location: /there")));
  EXPECT_EQ(curl(server.url("/users"), {"-w", "%{http_code}"}).output, "503");
  EXPECT_EQ(curl(server.url("/users?page=2"), {"-w", "%{content_type}"}).output,
            "[]application/json");

  const auto requests = server.requests();
  ASSERT_EQ(requests.size(), 3U);
  EXPECT_EQ(requests[0].method, "PUT");
  EXPECT_EQ(requests[0].body, "x=1");
  EXPECT_EQ(requests[0].header("KEY"), "k");
  EXPECT_EQ(requests[0].header("Content-Type"), "application/x-www-form-urlencoded");
  EXPECT_EQ(requests[0].header("REMOTE_ADDR"), std::nullopt);
  EXPECT_EQ(requests[2].target, "/users?page=2");
  EXPECT_EQ(requests[2].header("Content-Length"), std::nullopt);
}

TEST(ScriptedHttp, ServesEveryMethodWithOrWithoutABody) {
  assay::ScriptedHttp server;
  for (const std::string method : {"POST", "PUT", "PATCH", "DELETE", "OPTIONS"}) {
    server.expect(method, "/", {.body = method});
    EXPECT_EQ(curl(server.url(), {"-X", method}).output, method);
  }
  server.expect("HEAD", "/", {.body = "12345"});
  EXPECT_THAT(curl(server.url(), {"-I"}).output, HasSubstr("Content-Length: 5"));
}

TEST(ScriptedHttp, ChangesNeitherTheRequestsBodyNorTheReplys) {
  assay::ScriptedHttp server;
  server.expect("POST", "/form", {.body = "the whole reply"});
  EXPECT_EQ(curl(server.url("/form"),
                 {"-F", "name=value", "-HRange: bytes=0-1", "-HAccept-Encoding: gzip"})
                .output,
            "the whole reply");
  EXPECT_THAT(server.requests().at(0).body, HasSubstr("name=\"name\"\r\n\r\nvalue"));
}

TEST(ScriptedHttp, DelaysAndWritesShortWithoutHoldingUpItsEnd) {
  assay::ScriptedHttp server;
  server.expect("GET", "/late", {.delay = 1h})
      .expect("GET", "/stalls", {.body = "abcde", .piece_size = 2, .pause = 1h})
      .expect("GET", "/pieces", {.body = "abcde", .piece_size = 2});
  const os::Descriptor late = send_to(server, "GET /late HTTP/1.1\r\n\r\n");
  const os::Descriptor stalled = send_to(server, "GET /stalls HTTP/1.1\r\n\r\n");
  char byte = 0;
  for (std::string got; !got.ends_with("\r\n\r\nab"); got += byte)
    ASSERT_EQ(recv(stalled.get(), &byte, 1, 0), 1) << got;
  EXPECT_EQ(curl(server.url("/pieces")).output, "abcde");
  EXPECT_EQ(recv(late.get(), &byte, 1, MSG_DONTWAIT), -1);
  EXPECT_EQ(recv(stalled.get(), &byte, 1, MSG_DONTWAIT), -1);
}

TEST(ScriptedHttp, Resets) {
  assay::ScriptedHttp server;
  server.expect("GET", "/", {.reset_after = 0})
      .expect("GET", "/", {.body = "abcde", .reset_after = 3});
  const os::Captured at_once = curl(server.url(), {"-i"});
  EXPECT_EQ(at_once.status.code, curl_receive_failed);
  EXPECT_THAT(at_once.output, testing::Not(HasSubstr("HTTP")));
  const os::Captured midway = curl(server.url(), {"-w", "[%{size_download}]"});
  EXPECT_THAT(midway.output, AllOf(HasSubstr("reset by peer"), HasSubstr("[3]")));
}

TEST(ScriptedHttp, AnUnforeseenRequestOrAnUnusedReplyFailsTheTest) {
  EXPECT_THAT(failures_of([] {
                assay::ScriptedHttp server;
                server.expect("GET", "/a?page=1", {});
                EXPECT_THAT(curl(server.url("/a?page=2"), {"-i"}).output, HasSubstr(" 501 "));
                curl(server.url("/a"), {"-X", "BREW"});
              }),
              ElementsAre(HasSubstr("did not foresee GET /a?page=2"), HasSubstr("BREW /a"),
                          HasSubstr("GET /a?page=1 never came")));
}

TEST(ScriptedHttp, LeavesSigpipeAsItWas) {
  const auto before = std::signal(SIGPIPE, SIG_DFL);
  const assay::ScriptedHttp server;
  EXPECT_EQ(std::signal(SIGPIPE, before), SIG_DFL);
}

TEST(ScriptedHttp, RefusesAReplyThatCannotWork) {
  assay::ScriptedHttp server;
  EXPECT_THROW(server.expect("get", "/", {}), assay::Error);
  EXPECT_THROW(server.expect("GET", "users", {}), assay::Error);
  EXPECT_THROW(server.expect("GET", "/", {.status = 42}), assay::Error);
  EXPECT_THROW(server.expect("GET", "/", {.headers = {{"A", "b\r\nC: d"}}}), assay::Error);
  EXPECT_THROW(server.expect("GET", "/", {.body = "ab", .reset_after = 2}), assay::Error);
}

TEST(ScriptedHttp, JudgesARequestThatComesJustBeforeItsEnd) {
  for (int i = 0; i < 30; ++i) {
    EXPECT_THAT(failures_of([] {
                  os::Descriptor idle;
                  assay::ScriptedHttp server;
                  server.expect("GET", "/a", {.delay = 1h});
                  idle = send_to(server, "");
                  send_to(server, "GET /a HTTP/1.1\r\n\r\n");
                  send_to(server, "GET /b HTTP/1.1\r\n\r\n");
                }),
                ElementsAre(HasSubstr("did not foresee GET /b")));
  }
}

TEST(ScriptedHttp, RecordsWhatWasSentAndAnswersAClientThatHasFinishedSending) {
  assay::ScriptedHttp server;
  server.expect("GET", "/", {.body = "reply"});
  const assay::ScriptedHttp::Headers headers = {
      {"Z", "a%20b+c"}, {"Empty", ""}, {"Content-Encoding", "gzip"}, {"Content-Length", "3"}};
  std::string request = "GET / HTTP/1.1\r\n";
  for (const auto& [name, value] : headers)
    request.append(name).append(": ").append(value) += "\r\n";
  const os::Descriptor client = send_to(server, request + "\r\nq=1");
  shutdown(client.get(), SHUT_WR);
  EXPECT_THAT(os::read_to_end(client.get()), testing::EndsWith("\r\n\r\nreply"));
  EXPECT_EQ(server.requests().at(0).headers, headers);
  EXPECT_EQ(server.requests().at(0).body, "q=1");
}

TEST(ScriptedHttp, OneThatOutlivesItsTestIsJudgedThenAndGoesOnServing) {
  std::optional<assay::ScriptedHttp> server;
  EXPECT_THAT(failures_of([&] {
                server.emplace(assay::Position::here()).expect("GET", "/", {.body = "late"});
              }),
              ElementsAre(HasSubstr("never came")));
  EXPECT_EQ(curl(server->url()).output, "late");
}

}  // namespace
