#include "sockets.hpp"
// Not before Winsock.
#include <iphlpapi.h>

#include <algorithm>

#include "../process_calls.hpp"

namespace assay::detail::os {

namespace {

template <class Table>
void add_ports(ULONG family, const std::vector<int>& owners, std::vector<ListenedPort>& ports) {
  std::vector<char> bytes(sizeof(Table));
  DWORD result = ERROR_INSUFFICIENT_BUFFER;
  for (auto size = static_cast<DWORD>(bytes.size()); result == ERROR_INSUFFICIENT_BUFFER;) {
    bytes.resize(size);
    result =
        GetExtendedTcpTable(bytes.data(), &size, FALSE, family, TCP_TABLE_OWNER_PID_LISTENER, 0);
  }
  if (result != NO_ERROR) return;
  const auto* table = reinterpret_cast<const Table*>(bytes.data());
  for (const auto& row : std::span(&table->table[0], table->dwNumEntries)) {
    ports.push_back({ntohs(static_cast<u_short>(row.dwLocalPort)),
                     std::ranges::count(owners, static_cast<int>(row.dwOwningPid)) > 0});
  }
}

}  // namespace

std::vector<ListenedPort> listened_ports(const std::vector<int>& owners) {
  std::vector<ListenedPort> ports;
  add_ports<MIB_TCPTABLE_OWNER_PID>(AF_INET, owners, ports);
  add_ports<MIB_TCP6TABLE_OWNER_PID>(AF_INET6, owners, ports);
  return ports;
}

}  // namespace assay::detail::os
