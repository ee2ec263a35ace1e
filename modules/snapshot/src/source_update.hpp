// A source on the disk, against the text that its tests were built from.
//
// Records name calls by the lines of the built text, and a rewrite moves lines. So the built text
// is kept in the build folder at each rewrite: a later review of the same run can still place its
// changes, as long as only snapshots' literals have changed since.
#pragma once

#include <memory>
#include <string>

#include "assay/base/error.hpp"
#include "assay/snapshot/source.hpp"
#include "assay/snapshot/update.hpp"

namespace assay::detail {

class SourceOnDisk {
 public:
  /// Throws Error when it cannot be read.
  explicit SourceOnDisk(std::string path);

  /// The text that had `hash`. Throws Error when the source has been edited since.
  std::shared_ptr<const Source> as_built(const std::string& hash, const Suite& suite);
  /// The edit that `change` still needs, or nothing. Throws Error when it no longer fits.
  std::optional<LiteralEdit> edit_for(const Change& change);
  /// `change` is any of those that `edits` came from.
  void write(const std::vector<LiteralEdit>& edits, const Change& change) const;

 private:
  std::string kept_copy(const Suite& suite) const;
  void require_same_code(const std::shared_ptr<const Source>& built);

  std::string path_;
  std::shared_ptr<const Source> current_;
  std::map<std::string, std::shared_ptr<const Source>> by_hash_;
  std::shared_ptr<const Source> compared_;
};

/// For a snapshot file or transcript that is no longer what its test compared with.
Error changed_since_run();

/// "<path>[:line]: error: not updated: <reason>".
std::string refusal(const std::string& path, int line, std::string_view reason);

}  // namespace assay::detail
