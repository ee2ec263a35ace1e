// pantry-server FILE: serves the store in FILE on a free loopback port, to one client at a time.
// Each request and each reply is a line. SIGTERM stops it.
#include <netinet/in.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <iostream>
#include <system_error>

#include "pantry/protocol.hpp"

namespace {

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

class Server {
 public:
  explicit Server(const char* file) : file_(file), store_(pantry::load(file)) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    stop_ = checked(signalfd(-1, &signals, 0), "signalfd");
  }

  void run() {
    const int listener = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    checked(bind(listener, reinterpret_cast<sockaddr*>(&address), size), "bind");
    checked(listen(listener, SOMAXCONN), "listen");
    checked(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
    std::cout << "listening on port " << ntohs(address.sin_port) << '\n' << std::flush;

    while (wait_to_read(listener)) {
      const int client = checked(accept(listener, nullptr, nullptr), "accept");
      serve(client);
      close(client);
    }
    std::cout << "stopped after " << requests_ << " requests\n";
  }

 private:
  /// False once SIGTERM has come.
  bool wait_to_read(int descriptor) const {
    std::array<pollfd, 2> waits = {{{stop_, POLLIN, 0}, {descriptor, POLLIN, 0}}};
    checked(poll(waits.data(), waits.size(), -1), "poll");
    return waits[0].revents == 0;
  }

  void serve(int client) {
    std::string received;
    std::array<char, 4096> buffer{};
    while (wait_to_read(client)) {
      const ssize_t count = recv(client, buffer.data(), buffer.size(), 0);
      if (count <= 0) return;
      received.append(buffer.data(), static_cast<std::size_t>(count));
      for (std::size_t end = 0; (end = received.find('\n')) != std::string::npos;) {
        const std::string reply = answer(received.substr(0, end)) + '\n';
        received.erase(0, end + 1);
        if (send(client, reply.data(), reply.size(), MSG_NOSIGNAL) < 0) return;
      }
    }
  }

  std::string answer(const std::string& line) {
    ++requests_;
    const std::optional<pantry::Words> request = pantry::split_words(line);
    if (!request) return pantry::to_line({.ok = false, .words = {"a quote is left open"}});
    const pantry::Reply reply = pantry::execute(store_, *request);
    if (reply.changed_store) pantry::save(store_, file_);
    return pantry::to_line(reply);
  }

  std::filesystem::path file_;
  pantry::Store store_;
  int stop_ = -1;
  int requests_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: pantry-server FILE\n";
    return 2;
  }
  try {
    Server(argv[1]).run();
  } catch (const std::exception& problem) {
    std::cerr << "pantry-server: " << problem.what() << '\n';
    return 1;
  }
}
