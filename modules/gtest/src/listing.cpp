// Tells a supervisor which tests the executable has. The list comes from GoogleTest's registry, not
// from what it prints, so that no name and no static initialiser's output can garble it.
#include <algorithm>
#include <cstdlib>
#include <iterator>

#include "adapter.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "registry.hpp"

namespace assay::detail {
namespace {

struct ListingInProgress {
  std::vector<std::string> files_at_start;
  Listing listing = {};
};
/// Null unless a listing is still to be sent.
ListingInProgress* in_progress = nullptr;

std::vector<std::string> files_nearby() {
  std::vector<std::string> files;
  for (const std::string& folder : {os::current_folder(), std::string("/tmp")}) {
    for (const std::string& name : os::list_folder(folder)) {
      if (!name.starts_with("assay-"))
        files.push_back(std::string(folder).append("/").append(name));
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

void start_listing() {
  if (Link::current() != nullptr && Link::current()->request().test.empty()) {
    in_progress = new ListingInProgress{files_nearby()};
  }
}

void expect_listing() {
  if (in_progress == nullptr) return;
  std::ranges::set_difference(files_nearby(), in_progress->files_at_start,
                              std::back_inserter(in_progress->listing.new_files));
  std::atexit(send_listing);
}

void send_listing() {
  const std::unique_ptr<ListingInProgress> finished(std::exchange(in_progress, nullptr));
  if (!finished) return;
  Listing& listing = finished->listing;
  std::string_view last_file;
  registry::for_each_test([&](const registry::Entry& entry) {
    ++listing.registered;
    const ::testing::TestInfo& test = *entry.test;
    if (!test.is_reportable()) return;
    ListedTest listed{.name = registry::full_name(test),
                      .line = test.line(),
                      .disabled = registry::is_disabled(test)};
    listed.shown_name = registered_name(listed.name);
    if (test.file() != nullptr && last_file != test.file()) listed.file = last_file = test.file();
    listing.tests.push_back(std::move(listed));
  });
  Link::current()->write(Event::listing, to_binary(listing));
}

}  // namespace assay::detail
