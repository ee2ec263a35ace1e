// TCP ports that are listened on. They are read from the kernel's tables, never by connecting,
// which a server would count as a client.
#pragma once

#include <vector>

namespace assay::detail::os {

bool is_listened_on(int port);
/// The ports that `root` or one of its descendants listens on, lowest first.
std::vector<int> ports_of_tree(int root);
/// A loopback port that nothing used just now.
int unused_port();

}  // namespace assay::detail::os
