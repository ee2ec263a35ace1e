#include "source_update.hpp"

#include "assay/base/format.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

Error edited_since_build() {
  return Error("the source was edited since its test was built; build and run the test again");
}

}  // namespace

SourceOnDisk::SourceOnDisk(std::string path)
    : path_(std::move(path)), current_(std::make_shared<Source>(os::read_file(path_))) {}

std::shared_ptr<const Source> SourceOnDisk::as_built(const std::string& hash, const Suite& suite) {
  if (by_hash_.empty()) by_hash_[hash_text(current_->text())] = current_;
  auto [known, is_new] = by_hash_.try_emplace(hash);
  if (is_new) {
    std::optional<std::string> kept = os::read_file_if_present(kept_copy(suite));
    if (kept && hash_text(*kept) == hash)
      known->second = std::make_shared<Source>(std::move(*kept));
  }
  if (!known->second) throw edited_since_build();
  require_same_code(known->second);
  return known->second;
}

std::optional<LiteralEdit> SourceOnDisk::edit_for(const Change& change) {
  require_same_code(change.built);
  std::string literal = change.built->literal_for(change.call, change.value, change.charset);
  const std::string_view present = current_->literal_of(change.call);
  if (present != change.built->literal_of(change.call)) {
    if (present == literal) return std::nullopt;
    throw edited_since_build();
  }
  if (present == literal) {
    throw Error("the call has this value already, but its test expected another; build it again");
  }
  return LiteralEdit{change.call, std::move(literal)};
}

void SourceOnDisk::write(const std::vector<LiteralEdit>& edits, const Change& change) const {
  os::publish_file(kept_copy(*change.suite), change.built->text());
  os::write_atomically(path_, current_->rewrite(edits));
}

std::string SourceOnDisk::kept_copy(const Suite& suite) const {
  return fmt::format("{}/{}.built", update_state_dir(suite.state_dir),
                     hash_text(os::real_path(path_)));
}

void SourceOnDisk::require_same_code(const std::shared_ptr<const Source>& built) {
  if (built == current_ || built == compared_) return;
  if (!current_->same_code_as(*built)) throw edited_since_build();
  compared_ = built;
}

Error changed_since_run() {
  return Error("the file has changed since its test ran; run the test again");
}

std::string refusal(const std::string& path, int line, std::string_view reason) {
  return fmt::format("{}{}: error: not updated: {}", path, line > 0 ? fmt::format(":{}", line) : "",
                     reason);
}

std::string update_state_dir(const std::string& state_dir) { return state_dir + "/snapshots"; }

}  // namespace assay::detail
