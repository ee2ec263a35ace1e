#include "assay/snapshot/naming.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/files.hpp"
#include "assay/trial/scope.hpp"
#include "characters.hpp"

namespace assay::detail {
namespace {

// File names end at 255 bytes; the rest is room for a count, an extension and a temporary name.
constexpr std::size_t longest_slug = 200;
constexpr std::size_t kept_of_long_slug = 180;

char slug_character(char c) {
  if (c >= 'A' && c <= 'Z') return static_cast<char>(c - 'A' + 'a');
  return is_letter_or_digit(c) ? c : '-';
}

std::string plain_slug(std::string_view name) {
  std::string plain;
  for (const char c : name) {
    if (is_letter_or_digit(c) || !plain.ends_with('-')) plain += slug_character(c);
  }
  return plain;
}

std::string with_hash_if_needed(std::string plain, std::string_view name) {
  if (std::ranges::all_of(name, is_ascii) && plain.size() <= longest_slug) return plain;
  plain.resize(std::min(plain.size(), kept_of_long_slug));
  if (!plain.ends_with('-')) plain += '-';
  return plain + hash_text(name);
}

const Scope* innermost_row(const Scope* scope) {
  while (scope != nullptr && scope->kind() != Scope::Kind::row) scope = scope->parent();
  return scope;
}

}  // namespace

std::string slug(std::string_view name) { return with_hash_if_needed(plain_slug(name), name); }

std::string slug_of(const Scope& scope) {
  const Scope* row = innermost_row(&scope);
  if (row == nullptr || row->parent() == nullptr) return slug(scope.name());
  const std::string of_row = fmt::format("{}.{}", slug_of(*row->parent()), row->row());
  const std::string below = scope.name().substr(std::min(row->name().size(), scope.name().size()));
  return below.empty() ? of_row : with_hash_if_needed(of_row + plain_slug(below), of_row + below);
}

std::string slug_stem(std::string_view name) {
  return plain_slug(name).substr(0, kept_of_long_slug);
}

std::vector<std::string> possible_stems(std::string_view entry) {
  std::vector<std::string> stems;
  for (std::size_t size = 1; size <= std::min(entry.size(), kept_of_long_slug); ++size) {
    if (size == entry.size() || size == kept_of_long_slug || entry[size - 1] == '-' ||
        !is_letter_or_digit(entry[size])) {
      stems.emplace_back(entry.substr(0, size));
    }
  }
  return stems;
}

std::string snapshot_folder(const Suite& suite) {
  return os::absolute_path(suite.module, suite.snapshot_dir);
}
std::string regression_folder(const Suite& suite) {
  return os::absolute_path(suite.module, suite.regression_dir);
}

bool keeps_snapshots_among_sources(const Suite& suite) {
  const std::string root = os::real_path(suite.snapshot_dir);
  const std::string inside_package = os::real_path(suite.package_dir) + "/.";
  return os::exists(root + "/CMakeLists.txt") ||
         package_relative(inside_package, root) != inside_package;
}

bool is_golden_name(std::string_view name) {
  return !name.empty() && name.size() <= longest_slug && name.front() != '.' &&
         std::all_of(name.begin(), name.end(), [](char c) {
           return is_letter_or_digit(c) || c == '-' || c == '_' || c == '.';
         });
}

std::string hash_text(std::string_view text) { return fmt::format("{:016x}", stable_hash(text)); }

std::string package_relative(const std::string& path, const std::string& package_dir) {
  const std::string prefix = package_dir.ends_with('/') ? package_dir : package_dir + '/';
  return !package_dir.empty() && path.starts_with(prefix) ? path.substr(prefix.size()) : path;
}

}  // namespace assay::detail
