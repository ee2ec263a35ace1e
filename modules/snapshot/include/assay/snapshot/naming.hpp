// How a test's name becomes the name of its snapshot and regression files. A stored format: a
// change here would orphan every file that users have.
#pragma once

#include <string>
#include <string_view>

namespace assay::detail {

class Scope;

/// `name` in lower case, each run of other characters than ASCII letters and digits as one "-". A
/// name that is not ASCII, or too long for a file, also gets a hash.
std::string slug(std::string_view name);

/// The slug of a running test, subtest or row. A row's is `<slug>.<index>`, whatever its name.
std::string slug_of(const Scope& scope);

/// Whether the file or folder `entry`, in its module's folder, could belong to the test `name` or
/// to one of its rows or subtests. It errs towards yes.
bool may_belong_to(std::string_view entry, std::string_view name);

/// Whether `name` has only letters, digits, "-", "_" and ".", and does not start with ".".
bool is_golden_name(std::string_view name);

/// `stable_hash` as 16 hexadecimal digits: a record's `source_hash`, and the hash in file names.
std::string hash_text(std::string_view text);

/// `path` as outcomes keep it: relative to `package_dir` when it is inside, else as it is.
std::string package_relative(const std::string& path, const std::string& package_dir);

}  // namespace assay::detail
