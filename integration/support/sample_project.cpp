#include "sample_project.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <filesystem>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "initial_cache.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

namespace fs = std::filesystem;
namespace os = detail::os;

constexpr std::string_view preamble =
    "cmake_minimum_required(VERSION 3.22)\n"
    "project(Sample CXX)\n"
    "find_package(Assay REQUIRED)\n"
    "enable_testing()\n";

std::string below(const std::string& folder, const std::string& name) {
  return name.empty() ? folder : folder + "/" + name;
}

/// ccache knows a source by its path too, so equal sources get equal paths where they can.
std::string folder_for(const Files& files, const std::string& more) {
  std::string key = more;
  for (const auto& [name, text] : files) {
    if (name.ends_with("pp")) key += name + text;
  }
  return fmt::format("{}/{:08x}", toolchain().samples, detail::stable_hash(key) >> 32U);
}

/// An empty descriptor when another process holds the folder and `wait` is false.
os::Descriptor lock_folder(const std::string& folder, bool wait) {
  os::make_folders(folder);
  os::Descriptor lock(::open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  if (!lock) os::throw_errno("open", folder);
  if (::flock(lock.get(), wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) lock.close();
  return lock;
}

void empty_folder(const std::string& folder) {
  for (const std::string& name : os::list_folder(folder)) os::remove_tree(below(folder, name));
}

Arguments joined(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

Files files_in(const std::string& folder) {
  const fs::path top = os::absolute_path(folder, toolchain().checkout);
  Files files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(top)) {
    if (entry.is_regular_file()) {
      files[entry.path().lexically_relative(top)] = os::read_file(entry.path());
    }
  }
  return files;
}

SampleProject::SampleProject(std::string root, os::Descriptor lock, Arguments options)
    : root_(std::move(root)), lock_(std::move(lock)), options_(std::move(options)), keep_(true) {}

SampleProject::SampleProject(const Files& files, Arguments options)
    : options_(std::move(options)), keep_(os::get_variable("ASSAY_KEEP_SAMPLES").has_value()) {
  for (int slot = 1; !lock_; ++slot) {
    root_ = fmt::format("{}-{}", folder_for(files, ""), slot);
    lock_ = lock_folder(root_, false);
  }
  empty_folder(root_);
  put(files);
}

SampleProject SampleProject::shared(const Files& files, Arguments options) {
  std::string key = toolchain().generator + detail::shell_command(options);
  for (const auto& [name, text] : files) key += name + text;
  const std::string root = folder_for({}, key);
  SampleProject project(root, lock_folder(root, true), std::move(options));

  // The mark is written last, so that a build which was killed is not trusted.
  const std::string mark = root + "/built-with";
  const std::string installed =
      std::to_string(os::stamp_of(toolchain().prefix + ".stamp").value().modified_ns);
  if (os::read_file_if_present(mark) != installed) empty_folder(root);
  os::remove_file(mark);
  project.put(files);
  project.build().checked();
  os::publish_file(mark, installed);
  return project;
}

SampleProject::~SampleProject() {
  if (!lock_ || keep_) return;
  std::error_code left_for_the_next_user;
  fs::remove_all(source(), left_for_the_next_user);
  fs::remove_all(binary(), left_for_the_next_user);
}

void SampleProject::put(const Files& files) const {
  os::make_folders(source());
  os::make_folders(binary());
  std::vector<fs::path> present(fs::recursive_directory_iterator(source()), {});
  // Children come after their folder, so going backwards empties a folder before it is looked at.
  std::reverse(present.begin(), present.end());
  for (const fs::path& path : present) {
    const bool is_folder = fs::is_directory(fs::symlink_status(path));
    if (is_folder ? fs::is_empty(path) : !files.contains(path.lexically_relative(source()))) {
      fs::remove(path);
    }
  }
  for (auto [name, text] : files) {
    if (name == "CMakeLists.txt" && text.find("cmake_minimum_required") == std::string::npos) {
      text.insert(0, preamble);
    }
    if (os::read_file_if_present(source(name)) != text) write(name, text);
  }
}

std::string SampleProject::source(const std::string& name) const {
  return below(root_ + "/source", name);
}

std::string SampleProject::binary(const std::string& name) const {
  return below(root_ + "/build", name);
}

std::string SampleProject::executable(const std::string& name, const std::string& folder) const {
  return below(below(binary(folder), toolchain().is_multi_config() ? "Debug" : ""), name);
}

std::string SampleProject::state(const std::string& name) const {
  return below(binary(toolchain().is_multi_config() ? ".assay/Debug" : ".assay"), name);
}

std::string SampleProject::read(const std::string& name) const {
  return os::read_file(source(name));
}

bool SampleProject::exists(const std::string& name) const { return os::exists(source(name)); }

void SampleProject::write(const std::string& name, const std::string& text) const {
  os::make_folders(os::parent_path(source(name)));
  os::publish_file(source(name), text);
}

void SampleProject::append(const std::string& name, const std::string& text) const {
  write(name, read(name) + text);
}

void SampleProject::replace(const std::string& name, const std::string& from,
                            const std::string& to) const {
  const std::string text = read(name);
  if (text.find(from) == std::string::npos) throw detail::error("{} does not hold {}", name, from);
  write(name, detail::replace_all(text, from, to));
}

void SampleProject::remove(const std::string& name) const { os::remove_tree(source(name)); }

ToolRun SampleProject::configure(const Arguments& options, const Context& context) {
  const Toolchain& tools = toolchain();
  const Arguments chosen = joined(options_, options);
  Arguments command = {tools.cmake, "-S", source(), "-B", binary()};
  if (!os::exists(binary("CMakeCache.txt"))) {
    command = joined(command, {"-G", tools.generator, "-C", write_initial_cache(binary(), chosen)});
  }
  return run_in_build(joined(command, chosen), context);
}

void SampleProject::configure_once() {
  if (!os::exists(binary("cmake_install.cmake"))) configure().checked();
}

ToolRun SampleProject::run_in_build(const Arguments& command, Context context) const {
  if (context.cwd.empty()) context.cwd = binary();
  return run_tool(command, context);
}

ToolRun SampleProject::build(const std::string& target, const Context& context) {
  configure_once();
  return run_in_build({toolchain().cmake, "--build", binary(), "--target", target}, context);
}

ToolRun SampleProject::ctest(const Arguments& arguments, const Context& context) {
  configure_once();
  return run_in_build(joined({toolchain().ctest}, arguments), context);
}

ToolRun SampleProject::assay(const Arguments& arguments, const Context& context) {
  configure_once();
  return run_in_build(joined({toolchain().assay}, arguments), context);
}

ToolRun SampleProject::run(const std::string& target, const Arguments& arguments,
                           const Context& context) {
  build(target).checked();
  return run_in_build(joined({executable(target)}, arguments), context);
}

detail::Outcome SampleProject::outcome(const std::string& name) {
  return assay({"report", "--json"}, {.env = {"ASSAY_BUILD=0"}}).test(name);
}

}  // namespace assay::samples
