// What one call of a CMake function declared, read from its records. All paths are absolute.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/supervisor/records.hpp"

namespace assay::detail {

/// An executable or task that integration tests may start by name.
struct NamedProgram {
  std::string name;
  std::vector<std::string> command;
  std::vector<std::string> emulator = {};

  /// The command behind its emulator.
  std::vector<std::string> whole_command() const;
};

struct Suite {
  /// How its tests are found: by asking a GoogleTest executable, as the one `command`, as a test
  /// for each "transcript" record, or by asking a Google Benchmark executable.
  enum class Source { gtest, command, transcripts, benchmark };

  std::string file;  ///< Where these records are: `<executable>.assay` for a test executable.
  std::string id;    ///< Unique in the build, and fit for a file name.
  std::string target;
  std::string module;
  std::string kind;
  Source source = Source::gtest;
  std::string executable;
  std::vector<std::string> command;

  std::string package_dir;
  std::string source_dir;         ///< Of the CMakeLists.txt that declared it.
  std::string binary_dir;         ///< The build folder that goes with `source_dir`.
  std::string build_dir;          ///< The top of the build.
  std::string state_dir;          ///< Assay's own files for this configuration, in the build.
  std::string snapshot_dir;       ///< Holds a folder for each module.
  std::string regression_dir;     ///< Holds a folder for each module.
  std::string working_directory;  ///< Empty: a new folder, with a copy of `data`, for each test.

  std::optional<std::chrono::milliseconds> timeout;  ///< From TIMEOUT; zero means none.
  bool has_default_timeout = true;
  std::int64_t memory_limit_bytes = 0;
  std::int64_t cases = 0;  ///< From CASES; zero when not given.
  bool fresh_start = false;
  bool is_cross_built = false;
  bool is_for_windows = false;
  /// What this process must start its executable or command with; mostly nothing.
  std::vector<std::string> emulator;

  std::vector<std::string> labels;
  std::vector<std::string> environment;  ///< "NAME=value".
  std::vector<std::string> data;
  std::vector<std::string> resource_locks;
  std::vector<std::string> extra_args;
  /// CTest's, in the order given, less those that became one of the fields above.
  std::vector<Record> properties;
  std::vector<NamedProgram> programs;

  /// Every record, also those with no field here.
  std::vector<Record> records;
  std::vector<std::string> values(std::string_view key) const { return values_of(records, key); }
  std::string value(std::string_view key) const { return value_of(records, key); }
  /// Its executable behind any emulator, and then `arguments`.
  std::vector<std::string> command_with(const std::vector<std::string>& arguments) const;

  /// Whether its processes are Wine's to this one. They come with a server that all of them share.
  bool is_for_other_system() const;

  /// The last value of a CTest property, or empty.
  std::string property(std::string_view name) const { return value_of(properties, name); }

  /// As a later call of set_tests_properties does.
  void set_properties(const std::vector<Record>& later);

  /// An environment variable as its tests see it.
  std::optional<std::string> variable(const char* name) const;
  /// The absolute path of a source that the compiler called `source_file`, even when that is
  /// relative or mapped by -ffile-prefix-map; `source_file` itself when it cannot be found.
  std::string locate(const std::string& source_file) const;
  /// Where the latest outcome of its test `name` is kept.
  std::string outcome_file(std::string_view name) const;
};

/// A file with a record "variant_of" has only more properties for the suite in that file.
Suite load_suite(const std::string& file);

/// What `environment` and then the property ENVIRONMENT_MODIFICATION make of this process's
/// variables. An operation that CTest does not know is left out, and named in `unknown`.
std::vector<std::string> modified_environment(std::vector<std::string> environment,
                                              const std::vector<Record>& properties,
                                              std::string* unknown = nullptr);

}  // namespace assay::detail
