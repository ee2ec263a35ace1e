// Tells a supervisor which tests the executable has. The list comes from GoogleTest's registry, not
// from what it prints, so that no name and no static initialiser's output can garble it.
#include <utility>

#include "adapter.hpp"
#include "assay/property/runner.hpp"

namespace assay::detail {

void send_listing() {
  static bool is_sent = false;
  if (requested_test() == nullptr || !requested_test()->empty() || std::exchange(is_sent, true))
    return;
  Listing listing;
  std::string_view last_file;
  for_each_test([&](const Entry& entry) {
    ++listing.registered;
    const ::testing::TestInfo& test = *entry.test;
    if (!test.is_reportable()) return;
    ListedTest listed{.name = full_name(test), .line = test.line(), .disabled = is_disabled(test)};
    listed.is_property = is_property_at(test.file(), test.line());
    listed.shown_name = registered_name(listed.name);
    if (test.file() != nullptr && last_file != test.file()) listed.file = last_file = test.file();
    listing.tests.push_back(std::move(listed));
  });
  report_listing(std::move(listing));
}

}  // namespace assay::detail
