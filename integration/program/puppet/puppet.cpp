// A program for tests to run, for what a shell cannot do: `puppet ACTION [NUMBER]`.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

sockaddr_in on_loopback(int port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  return address;
}

/// Listens on `port`, prints it, and serves one client with a single line.
int serve_once(int port) {
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address = on_loopback(port);
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  usleep(50'000);  // So that a test which does not wait finds nothing there.
  if (bind(listener, generic, size) != 0 || listen(listener, 1) != 0) return 1;
  getsockname(listener, generic, &size);
  std::printf("port %d\n", ntohs(address.sin_port));
  std::fflush(stdout);
  return write(accept(listener, nullptr, nullptr), "hello\n", 6) == 6 ? 0 : 1;
}

int visit(int port) {
  const int connection = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address = on_loopback(port);
  if (connect(connection, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) return 1;
  for (char byte = 0; read(connection, &byte, 1) == 1;) std::putchar(byte);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string action = argc > 1 ? argv[1] : "";
  const int number = argc > 2 ? std::atoi(argv[2]) : 0;
  if (action == "serve") return serve_once(number);
  if (action == "visit") return visit(number);
  if (action == "touch" || action == "hold") {
    const std::vector<char> mebibytes(static_cast<std::size_t>(number) << 20U, 'x');
    if (action == "hold") pause();
    return mebibytes.back() == 'x' ? 0 : 1;
  }
  if (action != "arguments") return 2;
  for (int index = 2; index < argc; ++index) std::printf("[%s]", argv[index]);
}
