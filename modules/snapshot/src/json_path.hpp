// The paths by which JSON is redacted: the part of JSONPath (RFC 9535) that has no filter or slice.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

/// One step down in a document: to the member with this key, or the item with this index.
struct JsonPlace {
  bool is_index = false;
  std::string text;

  bool operator==(const JsonPlace&) const = default;
};

class JsonPath {
 public:
  /// Throws Error, naming the place, when `path` is malformed. The "$." at its start is optional.
  explicit JsonPath(std::string_view path);

  bool matches(const std::vector<JsonPlace>& places) const { return matches(0, places, 0); }

 private:
  struct Step {
    bool at_any_depth = false;
    std::optional<JsonPlace> place;  ///< Nothing for any.
  };
  bool matches(std::size_t step, const std::vector<JsonPlace>& places, std::size_t place) const;

  std::vector<Step> steps_;
};

}  // namespace assay::detail
