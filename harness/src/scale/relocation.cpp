#include "relocation.hpp"

#include <algorithm>

#include "inputs.hpp"

namespace assay::detail {

bool separates_paths(char c) {
  return std::string_view(" \t\n:;,=\"'@()<>|&").find(c) != std::string_view::npos;
}

Relocation::Relocation(const std::string& source_dir, const std::string& build_dir)
    : roots_{{build_dir, "/build"}, {source_dir, "/source"}} {
  if (source_dir.size() > build_dir.size()) std::swap(roots_[0], roots_[1]);
}

void Relocation::include(const std::string& path) {
  if (path.empty() || moves(path)) return;
  const auto shorter = std::ranges::find_if(
      roots_, [&](const auto& root) { return root.first.size() < path.size(); });
  roots_.insert(shorter, {path, "/other" + path});
}

bool Relocation::moves(const std::string& path) const {
  return std::ranges::any_of(roots_, [&](const auto& root) { return is_within(path, root.first); });
}

std::string Relocation::place_of(const std::string& path) const {
  for (const auto& [root, place] : roots_) {
    if (is_within(path, root)) return place + path.substr(root.size());
  }
  return "/other" + path;
}

std::string Relocation::apply(std::string_view text, std::string_view pack) const {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const auto starts_rest = [&](const auto& root) {
      const std::size_t size = root.first.size();
      return rest.starts_with(root.first) &&
             (rest.size() == size || rest[size] == '/' || separates_paths(rest[size]));
    };
    const bool may_start =
        at == 0 || separates_paths(text[at - 1]) || text.substr(0, at).ends_with("://");
    const auto root = may_start ? std::ranges::find_if(roots_, starts_rest) : roots_.end();
    if (root == roots_.end()) {
      result += text[at++];
    } else {
      result.append(pack).append(root->second);
      at += root->first.size();
    }
  }
  return result;
}

}  // namespace assay::detail
