// Integration tests: the real tool and the real server. Each test starts in a new folder that holds
// a copy of fixtures/, so it may change what it likes.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <assay/integration.hpp>
#include <assay/snapshot.hpp>

namespace {

class Client {
 public:
  explicit Client(int port) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address.sin_port = htons(static_cast<std::uint16_t>(port));
    EXPECT_EQ(connect(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  }
  ~Client() { close(socket_); }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  std::string ask(std::string request) const {
    request += '\n';
    send(socket_, request.data(), request.size(), MSG_NOSIGNAL);
    std::string reply;
    for (char letter = 0; recv(socket_, &letter, 1, 0) == 1 && letter != '\n';) reply += letter;
    return reply;
  }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
};

TEST(Tool, ListsTheKeys) {
  EXPECT_SNAPSHOT(assay::run_program("pantry", {"fixtures/kitchen", "list"}), R"(
      status: 0
      out:
        flour
        olive oil
        rice
      )");
}

TEST(Tool, KeepsAValueAsItIs) {
  const std::string value = "$HOME \"and\"\n*";
  ASSERT_EQ(assay::run_program("pantry", {"shelf", "set", "odd", value}).status, 0);
  EXPECT_EQ(assay::run_program("pantry", {"shelf", "get", "odd"}).out, value + "\n");
}

TEST(Server, AnswersAndKeepsWhatItIsTold) {
  assay::Process server = assay::start_program("pantry-server", {"fixtures/kitchen"});
  const Client client(server.wait_for_port());
  EXPECT_EQ(client.ask("get rice"), "ok 2kg");
  EXPECT_EQ(client.ask("set tea \"earl grey\""), "ok");

  const assay::ProgramOutput end = server.stop();
  EXPECT_EQ(end.status, 0);
  EXPECT_THAT(end.out, testing::EndsWith("stopped after 2 requests\n"));
  EXPECT_EQ(assay::run_program("pantry", {"fixtures/kitchen", "get", "tea"}).out, "earl grey\n");
}

TEST(Server, OutlivesABadRequest) {
  assay::Process server = assay::start_program("pantry-server", {"shelf"});
  ASSERT_TRUE(server.wait_for_output("listening on port "));
  const int port = std::stoi(server.read_line());
  EXPECT_SNAPSHOT(Client(port).ask("get \"rice"), R"(error "a quote is left open")");
  EXPECT_EQ(Client(port).ask("list"), "ok");
}

TEST(Server, RefusesADamagedFile) {
  EXPECT_SNAPSHOT(assay::run_program("pantry-server", {"fixtures/damaged"}), R"(
      status: 1
      err:
        pantry-server: line 2 is not a key and a value
      )");
}

}  // namespace
