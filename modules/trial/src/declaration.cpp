// The running executable's declaration, which is read once, and only if something needs it.
#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process_tree.hpp"
#include "running.hpp"

namespace assay::detail {
namespace {

struct Declaration {
  std::string file;
  bool looked = false;
  std::optional<Suite> suite;
};

Declaration& declaration() {
  static auto* const instance = new Declaration();
  return *instance;
}

}  // namespace

void set_suite_file(const std::string& file) { declaration() = {.file = file}; }

const Suite* current_suite() {
  const OwnWork exempt;
  const std::scoped_lock lock(running().mutex);
  Declaration& declared = declaration();
  if (!std::exchange(declared.looked, true)) {
    if (declared.file.empty() && Link::current() != nullptr) {
      declared.file = Link::current()->request().suite_file;
    }
    if (declared.file.empty()) declared.file = os::own_executable() + ".assay";
    if (os::exists(declared.file)) declared.suite = load_suite(declared.file);
  }
  return declared.suite ? &*declared.suite : nullptr;
}

const Suite& require_suite(std::string_view feature) {
  if (const Suite* suite = current_suite()) return *suite;
  throw error(
      "{} needs a test that an assay_add_*_tests function or assay_discover_tests has "
      "declared, but {} is not there; if the executable was moved, move that file with it",
      feature, declaration().file);
}

std::string locate_source(const std::string& file) {
  const OwnWork exempt;
  if (file.empty()) return file;
  if (os::is_absolute(file) && os::exists(file))
    return os::is_windows ? os::absolute_path(file) : file;
  const Suite* suite = current_suite();
  return suite != nullptr ? suite->locate(file) : file;
}

}  // namespace assay::detail
