#include "assay/system/ports.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/loopback.hpp"
#include "assay/system/process_tree.hpp"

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

bool is_listened_on(int port) {
  return std::ranges::count(listening_sockets(), port, &ListeningSocket::port) > 0;
}

std::vector<int> ports_of_tree(int root) {
  std::set<std::string> links;
  add_descriptor_links(root, links);
  for (const ProcessInfo& process : descendants(root)) add_descriptor_links(process.id, links);

  std::set<int> ports;
  for (const ListeningSocket& socket : listening_sockets()) {
    if (links.contains(socket.link)) ports.insert(socket.port);
  }
  return {ports.begin(), ports.end()};
}

int unused_port() { return listen_on_loopback().port; }

}  // namespace assay::detail::os
