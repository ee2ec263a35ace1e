#include "assay/system/ports.hpp"

#include <algorithm>
#include <set>

#include "assay/system/loopback.hpp"
#include "process_calls.hpp"

namespace assay::detail::os {

bool is_listened_on(int port) {
  return std::ranges::count(listened_ports({}), port, &ListenedPort::port) > 0;
}

std::vector<int> ports_of_tree(int root) {
  std::vector<int> owners = {root};
  for (const ProcessInfo& process : descendants(root)) owners.push_back(process.id);
  std::set<int> ports;
  for (const ListenedPort& listened : listened_ports(owners)) {
    if (listened.is_owned) ports.insert(listened.port);
  }
  return {ports.begin(), ports.end()};
}

int unused_port() { return listen_on_loopback().port; }

}  // namespace assay::detail::os
