// How a test's name becomes the name of its snapshot and regression files. A stored format: a
// change here would orphan every file that users have.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

class Scope;
struct Suite;

/// `name` in lower case, each run of other characters than ASCII letters and digits as one "-". A
/// name that is not ASCII, or too long for a file, also gets a hash.
std::string slug(std::string_view name);

/// The slug of a running test, subtest or row. A row's is `<slug>.<index>`, whatever its name.
std::string slug_of(const Scope& scope);

/// What the files of the test `name`, and those of its rows and subtests, all start with.
std::string slug_stem(std::string_view name);
/// The stem of every test that could own `entry`, a file or folder in a module's folder.
std::vector<std::string> possible_stems(std::string_view entry);

/// Where the suite's module keeps its files.
std::string snapshot_folder(const Suite& suite);
std::string regression_folder(const Suite& suite);

/// Whether its SNAPSHOT_DIR is a folder of the project's sources, or holds the package.
bool keeps_snapshots_among_sources(const Suite& suite);

/// Whether `name` has only letters, digits, "-", "_" and ".", and does not start with ".".
bool is_golden_name(std::string_view name);

/// `stable_hash` as 16 hexadecimal digits: a record's `source_hash`, and the hash in file names.
std::string hash_text(std::string_view text);

/// `path` as outcomes keep it: relative to `package_dir` when it is inside, else as it is.
std::string package_relative(const std::string& path, const std::string& package_dir);

}  // namespace assay::detail
