#include "changed.hpp"

#include <algorithm>
#include <set>

#include "../project/cache_file.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/libraries.hpp"
#include "inputs.hpp"

namespace assay::detail {
namespace {

constexpr std::string_view input_mark = "input ";

std::string listing_file(const Suite& suite) { return suite.value("input_listing"); }
std::string pass_file(const Suite& suite) { return listing_file(suite) + ".passed"; }

/// Whether CMake, Ninja and Make all read this path back from a depfile, once its spaces are
/// escaped.
bool fits_depfile(std::string_view path) {
  return std::ranges::none_of(path, [](char c) {
    return static_cast<unsigned char>(c) < ' ' ||
           std::string_view("\"#$%&'*:;<=>?[\\]^`|\x7f").find(c) != std::string_view::npos;
  });
}

std::string depfile(const std::string& output, const std::set<std::string>& inputs) {
  const auto escaped = [](std::string_view path) {
    return replace_all(replace_all(replace_all(path, " ", "\\ "), "#", "\\#"), "$", "$$");
  };
  std::string rule = escaped(output) + ":";
  // An input that is never there has the edge run each time, which is slower but as right.
  for (const std::string& path : inputs) {
    rule += " \\\n " + (fits_depfile(path) ? escaped(path) : "/dev/null/always");
  }
  return rule + "\n";
}

class InputListing {
 public:
  /// Adds to `watched` the paths whose times tell when the listing is out of date.
  InputListing(const Suite& suite, std::set<std::string>& watched)
      : suite_(suite), watched_(watched) {}

  void add_input(const std::string& path) {
    text_ += fmt::format("{}{}\n", input_mark, path);
    add(path);
  }

  const std::string& text() const { return text_; }

 private:
  void add(const std::string& path) {
    const auto stamp = os::stamp_of(path);
    if (!stamp) {
      // Its coming changes the nearest folder that there is.
      std::string folder = os::parent_path(path);
      while (!os::exists(folder)) folder = os::parent_path(folder);
      watched_.insert(folder);
      return;
    }
    watched_.insert(path);
    // A file that an older one has replaced shows only in its folder's time.
    if (!is_within(path, suite_.build_dir)) watched_.insert(os::parent_path(path));
    if (!os::is_folder(path)) {
      text_ += fmt::format("{} {} {}\n", stamp->modified_ns, stamp->size, path);
      return;
    }
    text_ += fmt::format("folder {}\n", path);
    // A symlink may lead back up.
    if (!entered_.insert(os::real_path(path)).second) return;
    for (const std::string& name : os::list_folder(path)) {
      const std::string entry = fmt::format("{}/{}", path, name);
      if (!is_workshop(entry)) add(entry);
    }
  }

  const Suite& suite_;
  std::string text_;
  std::set<std::string>& watched_;
  std::set<std::string> entered_;
};

struct KeptPass {
  std::string listing = {};
  std::vector<InputSet> reads = {};
};

void fields(Archive& archive, KeptPass& pass) {
  archive.field("listing", pass.listing);
  archive.field("reads", pass.reads);
}

bool counts_as_pass(Status status) { return !is_bad(status) && status != Status::flaky; }

/// Settings that reach tests from outside the build.
std::string outside_settings() {
  std::string text;
  for (const char* name : {"ASSAY_SEED", "ASSAY_CASES", "ASSAY_TIMEOUT_SCALE"}) {
    text += fmt::format("{}={}\n", name, os::get_variable(name).value_or(""));
  }
  return text;
}

void write_input_listing(const Suite& suite, std::set<std::string>& watched) {
  InputListing listing(suite, watched);
  listing.add_input(suite.file);
  const SuiteInputs inputs = inputs_of(suite);
  for (const auto* paths : {&inputs.programs, &inputs.declared, &inputs.mentioned}) {
    for (const std::string& path : *paths) listing.add_input(path);
  }
  for (const std::string& library :
       os::libraries_loaded_by(inputs.startable(), library_path_of(suite)))
    listing.add_input(library);
  os::publish_file(listing_file(suite), listing.text());
}

}  // namespace

void write_input_listings(const std::string& stamp, const std::vector<std::string>& suite_files) {
  std::set<std::string> watched;
  for (const std::string& file : suite_files) write_input_listing(load_suite(file), watched);
  os::publish_file(stamp + ".d", depfile(stamp, watched));
  os::publish_file(stamp, "");
}

PassMemory::PassMemory(const Project& project)
    : stored_(project), last_trouble_ms_(stored_.last_trouble_ms()) {
  const std::string settings = outside_settings();
  for (const ListedSuite& listed : project.suites) {
    // Tests that Assay did not declare have no known inputs, and so no listing.
    const auto listing = os::read_file_if_present(listing_file(listed.suite));
    if (!listing || listed.inputs_key.empty()) continue;
    std::string& text = listings_[&listed] = settings + listed.inputs_key + "\n" + *listing;
    // The build tool goes by times of modification, which a chmod leaves and a tool can set back.
    for (const std::string_view line : lines(*listing)) {
      if (line.starts_with(input_mark))
        text += fmt::format("{:x}\n", states_.of(InputKind::tree, line.substr(input_mark.size())));
    }
  }
}

bool PassMemory::is_unchanged(const ListedSuite& suite) {
  const auto listing = listings_.find(&suite);
  if (listing == listings_.end()) return false;
  const std::string pass = pass_file(suite.suite);
  const std::optional<KeptPass> kept = read_cache<KeptPass>(pass);
  const auto is_same = [&](const InputSet& reads) { return states_.are_unchanged(reads); };
  if (!kept || kept->listing != listing->second || !std::ranges::all_of(kept->reads, is_same))
    return false;
  const double passed_ms = modified_ms(pass);
  return std::ranges::all_of(suite.tests, [&](const TestCase& test) {
    // Another caller may have run it since, or have tried to.
    const double written_ms = modified_ms(suite.suite.outcome_file(test.name));
    if (stored_.was_not_replaced({&suite, &test})) return false;
    return (written_ms > 0 && std::max(written_ms, last_trouble_ms_) <= passed_ms) ||
           counts_as_pass(stored_.current({&suite, &test}).status);
  });
}

void PassMemory::forget(const ListedSuite& suite) const {
  if (listings_.contains(&suite)) os::remove_file(pass_file(suite.suite));
}

void PassMemory::add_reads(const ListedSuite& suite, const AnswerInputs& reads) {
  if (!reads.is_complete) listings_.erase(&suite);
  reads_[&suite].insert(reads.files);
}

void PassMemory::remember(const std::vector<SelectedTest>& tests, const RunReport& report) const {
  std::map<const ListedSuite*, std::size_t> good;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (counts_as_pass(report.tests.at(i).status)) ++good[tests[i].suite];
  }
  for (const auto& [listed, listing] : listings_) {
    if (listed->tests.empty() || good[listed] != listed->tests.size() || !reads_.contains(listed))
      continue;
    const std::set<InputSet>& reads = reads_.at(listed);
    write_cache(pass_file(listed->suite), KeptPass{listing, {reads.begin(), reads.end()}});
  }
}

}  // namespace assay::detail
