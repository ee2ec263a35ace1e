#include <assay/snapshot/check.hpp>
#include <vector>

struct Opaque {
  int* secret;
};
const assay::detail::SnapshotValue value(std::vector<Opaque>{});
