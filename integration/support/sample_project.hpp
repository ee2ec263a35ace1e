// A small CMake project that uses an installed Assay, driven with real tools as a user would drive
// it. integration/README.md shows how to use it, and what it costs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"
#include "assay/system/descriptor.hpp"
#include "tool_run.hpp"

namespace assay::samples {

/// Text by path, relative to the project. A top CMakeLists.txt that does not call
/// cmake_minimum_required gets that, project(), find_package(Assay) and enable_testing() before it.
using Files = std::map<std::string, std::string>;

/// Every file below `folder`, which is relative to Assay's checkout unless it is absolute.
Files files_in(const std::string& folder);

class SampleProject {
 public:
  /// A new project, not yet configured. `options` go to every configure.
  explicit SampleProject(const Files& files, Arguments options = {});

  /// A built project whose build folder is kept for every other test that asks for the same files
  /// and options. One test holds it at a time. Its sources are put back as `files` has them, so a
  /// test may edit them; it must not reconfigure with other options or damage the build folder.
  static SampleProject shared(const Files& files, Arguments options = {});

  SampleProject(SampleProject&&) = default;
  ~SampleProject();

  /// Absolute paths. The build folder is beside the sources, not in them.
  std::string source(const std::string& name = {}) const;
  std::string binary(const std::string& name = {}) const;
  /// Where the executable `name` of the build's `folder` is, under any generator.
  std::string executable(const std::string& name, const std::string& folder = {}) const;
  /// A path among Assay's own files in the build, under any generator.
  std::string state(const std::string& name) const;

  std::string read(const std::string& name) const;
  bool exists(const std::string& name) const;
  void write(const std::string& name, const std::string& text) const;
  void append(const std::string& name, const std::string& text) const;
  /// Throws unless the file holds `from`.
  void replace(const std::string& name, const std::string& from, const std::string& to) const;
  void remove(const std::string& name) const;

  /// Each of these runs in the build folder, and returns whatever the tool's status is. All but
  /// `configure` configure first if need be, and throw if that fails.
  ToolRun configure(const Arguments& options = {}, const Context& context = {});
  ToolRun build(const std::string& target = "all", const Context& context = {});
  ToolRun ctest(const Arguments& arguments = {}, const Context& context = {});
  /// `assay({"run", "--json"})`; there is no need for -B.
  ToolRun assay(const Arguments& arguments, const Context& context = {});
  /// Builds `target`, throwing if that fails, and starts its bare executable.
  ToolRun run(const std::string& target, const Arguments& arguments = {},
              const Context& context = {});

  /// The latest outcome of a test, whoever ran it, as `assay report` gives it.
  detail::Outcome outcome(const std::string& name);

 private:
  SampleProject(std::string root, detail::os::Descriptor lock, Arguments options);
  void configure_once();
  void put(const Files& files) const;
  ToolRun run_in_build(const Arguments& command, Context context) const;

  std::string root_;
  detail::os::Descriptor lock_;
  Arguments options_;
  bool keep_ = false;
};

}  // namespace assay::samples
