#include "count_keeper.hpp"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <future>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/native_path.hpp"
#include "assay/system/process.hpp"
#include "gcov_text.hpp"

namespace assay::detail {
namespace {

constexpr std::string_view counts_ending = ".gcda";

std::string made_folder(std::string path) {
  os::make_folders(path);
  return path;
}

std::string ask_gcov(std::vector<std::string> command, const CountedObject& object) {
  command.push_back(object.stem + ".gcno");
  os::Spawn how{.arguments = command,
                .environment = {"LC_ALL=C"},
                .folder = object.folder,
                .errors = os::Spawn::null};
  os::Captured answer = os::run_capturing(how);
  if (answer.status.succeeded() && !answer.output.empty()) return std::move(answer.output);
  how.errors = os::Spawn::inherit;
  const std::string complaint = os::run_capturing(how).output;
  throw error("`{}` failed; ASSAY_GCOV names the one that goes with the compiler:\n{}",
              shell_command(command), indent(complaint.substr(0, 1000), "  "));
}

}  // namespace

bool CountKeeper::Object::has_own_code() const {
  return std::ranges::count(files, nullptr) < std::ssize(files);
}

CountKeeper::CountKeeper(const InstrumentedBuild& build, OwnSources& own)
    : build_(build),
      own_(own),
      gcov_(gcov_command(*build.project)),
      folder_(made_folder(build.project->state_dir + "/counts")),
      lock_(folder_) {
  for (const std::string& name : os::list_folder(folder_)) os::remove_tree(folder_ + "/" + name);
  os::remove_tree(build.project->build_dir + uncounted_folder);
  for (CountedObject& place : counted_objects(*build.project)) {
    os::remove_file(place.stem + std::string(counts_ending));
    const std::string stem = place.stem;
    objects_.try_emplace(stem, Object{std::move(place)});
  }
}

std::vector<std::string> CountKeeper::variables_for(std::size_t test) {
  const std::string folder = fmt::format("{}/{}", folder_, test);
  if (!spares_.empty() && !os::exists(folder)) {
    os::rename_entry(spares_.back(), folder);
    spares_.pop_back();
  }
  return {"GCOV_PREFIX=" + folder, "GCOV_PREFIX_STRIP=0"};
}

FileCoverage* CountKeeper::file_named(const std::string& name, const Object& object) {
  const auto [known, is_new] = by_folder_and_name_.try_emplace({object.place.folder, name});
  if (!is_new) return known->second;
  std::string path = os::absolute_path(name, object.place.folder);
  if (!os::exists(path)) path = build_.tests.front().suite->suite.locate(name);
  path = os::real_path(path);
  if (!own_.has(path)) return nullptr;
  FileCoverage& file = files_[path];
  if (file.path.empty())
    file = {path, package_relative(path, own_.source_dir()), os::read_file(path)};
  return known->second = &file;
}

void CountKeeper::read_notes(Object& object) {
  if (object.notes) return;
  const std::string file = object.place.stem + ".gcno";
  try {
    // Assembly has none.
    const std::string bytes = os::read_file_if_present(file).value_or("");
    object.notes = bytes.empty() ? ObjectNotes() : parse_notes(bytes);
  } catch (const Error& problem) {
    throw error("cannot read {}: {}", file, problem.what());
  }
  for (const std::string& name : object.notes->files)
    object.files.push_back(file_named(name, object));
  if (!object.has_own_code()) object.notes->functions.clear();
}

void CountKeeper::take_file(const std::string& file, Object& object,
                            std::optional<std::size_t> test) {
  object.was_loaded = true;
  read_notes(object);
  if (!object.has_own_code()) return;
  const std::optional<ObjectCounts> counts = parse_counts(os::read_file(file));
  if (!counts || counts->stamp != object.notes->stamp) return;
  object.sum.add(*counts);
  for (const auto& [id, function] : counts->functions) {
    const auto notes = object.notes->functions.find(id);
    if (!test || notes == object.notes->functions.end()) continue;
    const std::vector<bool> has_run = notes->second.blocks_run(function.counts);
    std::vector<TestSet>& tests = object.tests_by_block[id];
    tests.resize(has_run.size());
    for (std::size_t block = 0; block < has_run.size(); ++block) {
      if (!has_run[block]) continue;
      tests[block].resize(std::max(tests[block].size(), *test + 1));
      tests[block][*test] = true;
    }
  }
}

void CountKeeper::take_counts_of(std::size_t test) {
  namespace fs = std::filesystem;
  const std::string folder = fmt::format("{}/{}", folder_, test);
  if (!os::exists(folder)) return;
  // A program that a fixture has left running writes later, into a new folder of the old name.
  const std::string taken = fmt::format("{}/spare-{}", folder_, spares_.size());
  spares_.push_back(taken);
  os::rename_entry(folder, taken);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(os::to_path(taken))) {
    const std::string file = os::to_text(entry.path());
    if (!file.ends_with(counts_ending)) continue;
    const auto [known, is_new] = by_written_path_.try_emplace(
        file.substr(taken.size(), file.size() - taken.size() - counts_ending.size()));
    if (is_new) {
      const auto object = objects_.find(os::real_path(known->first));
      if (object != objects_.end()) known->second = &object->second;
    }
    if (known->second != nullptr) take_file(file, *known->second, test);
    os::remove_file(file);
  }
}

std::vector<CountKeeper::Object*> CountKeeper::choose_objects(Coverage& coverage) {
  std::vector<std::string> used;
  const ListedSuite* last = nullptr;
  for (const SelectedTest& test : build_.tests) {
    if (std::exchange(last, test.suite) == test.suite) continue;
    used.push_back(test.suite->suite.target);
    std::ranges::move(test.suite->suite.values("needed_target"), std::back_inserter(used));
  }
  for (const auto& [stem, object] : objects_) {
    if (object.was_loaded) used.push_back(object.place.target);
  }
  const std::set<std::string> needed = with_needed_targets(*build_.project, std::move(used));
  std::set<std::string> others;
  std::vector<Object*> chosen;
  for (auto& [stem, object] : objects_) {
    if (!needed.contains(object.place.target)) {
      others.insert(object.place.target);
      continue;
    }
    read_notes(object);
    if (object.has_own_code()) chosen.push_back(&object);
  }
  for (const ListedSuite& listed : build_.project->suites) {
    if (!listed.suite.executable.empty()) others.erase(listed.suite.target);
  }
  coverage.other_targets.assign(others.begin(), others.end());
  return chosen;
}

void CountKeeper::add_tests_to_lines(const std::vector<Object*>& objects) {
  std::map<LineCoverage*, std::vector<const TestSet*>> blocks_by_line;
  for (const Object* object : objects) {
    for (const auto& [id, tests] : object->tests_by_block) {
      for (const FunctionNotes::Line& line : object->notes->functions.at(id).lines) {
        FileCoverage* file = object->files[line.file];
        if (file != nullptr && file->lines.contains(line.number))
          blocks_by_line[&file->lines[line.number]].push_back(&tests[line.block]);
      }
    }
  }
  for (const auto& [line, blocks] : blocks_by_line) {
    TestSet all;
    for (const TestSet* tests : blocks) {
      all.resize(std::max(all.size(), tests->size()));
      std::transform(tests->begin(), tests->end(), all.begin(), all.begin(), std::logical_or());
    }
    for (std::size_t test = 0; test < all.size() && line->count > 0; ++test) {
      if (all[test]) line->tests.push_back(test);
    }
  }
}

Coverage CountKeeper::finish(std::size_t jobs) {
  for (const std::string& name : os::list_folder(folder_)) {
    if (const auto test = parse_unsigned(name)) take_counts_of(static_cast<std::size_t>(*test));
  }
  // A program that was given an environment of its own has written beside its objects.
  for (auto& [stem, object] : objects_) {
    const std::string file = stem + std::string(counts_ending);
    if (os::exists(file)) take_file(file, object, std::nullopt);
    if (!object.sum.header.empty()) os::publish_file(file, object.sum.to_bytes());
  }

  Coverage coverage{own_.source_dir()};
  const std::vector<Object*> objects = choose_objects(coverage);
  std::deque<std::future<std::string>> answers;
  auto next = objects.begin();
  for (const Object* object : objects) {
    for (; next != objects.end() && answers.size() <= jobs; ++next)
      answers.push_back(std::async(std::launch::async, ask_gcov, gcov_, (*next)->place));
    add_gcov_text(answers.front().get(),
                  [&](const std::string& name) { return file_named(name, *object); });
    answers.pop_front();
  }
  add_tests_to_lines(objects);
  for (auto& [path, file] : files_) {
    drop_excluded_lines(file);
    if (!file.lines.empty()) coverage.files.push_back(std::move(file));
  }
  std::ranges::sort(coverage.files, {}, &FileCoverage::name);
  return coverage;
}

}  // namespace assay::detail
