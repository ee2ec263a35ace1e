#include <filesystem>
#include <set>
#include <string>

#include "../process_calls.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"

namespace assay::detail::os {
namespace {

struct ListeningSocket {
  int port = 0;
  std::string link;  ///< What a descriptor for it points at in /proc.
};

std::vector<ListeningSocket> listening_sockets() {
  constexpr std::size_t address_column = 1;
  constexpr std::size_t state_column = 3;
  constexpr std::size_t inode_column = 9;
  constexpr std::string_view listening_state = "0A";

  std::vector<ListeningSocket> sockets;
  for (const char* path : {"/proc/self/net/tcp", "/proc/self/net/tcp6"}) {
    const std::string table = read_file_if_present(path).value_or("");
    for (const std::string_view row : lines(table)) {
      std::vector<std::string_view> columns = split(row, ' ');
      std::erase(columns, "");
      if (columns.size() <= inode_column || columns[state_column] != listening_state) continue;
      const std::string port(split(columns[address_column], ':').back());
      sockets.push_back(
          {std::stoi(port, nullptr, 16), fmt::format("socket:[{}]", columns[inode_column])});
    }
  }
  return sockets;
}

/// Adds nothing for a process that has gone.
void add_descriptor_links(int id, std::set<std::string>& links) {
  namespace fs = std::filesystem;
  std::error_code gone;
  for (fs::directory_iterator entry(fmt::format("/proc/{}/fd", id), gone);
       entry != fs::directory_iterator(); entry.increment(gone)) {
    links.insert(fs::read_symlink(entry->path(), gone).string());
  }
}

}  // namespace

std::vector<ListenedPort> listened_ports(const std::vector<int>& owners) {
  std::set<std::string> links;
  for (const int id : owners) add_descriptor_links(id, links);
  std::vector<ListenedPort> ports;
  for (const ListeningSocket& socket : listening_sockets())
    ports.push_back({socket.port, links.contains(socket.link)});
  return ports;
}

}  // namespace assay::detail::os
