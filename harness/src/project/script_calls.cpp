#include "script_calls.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "cmake_text.hpp"
#include "ctest_properties.hpp"
#include "foreign.hpp"
#include "kept_answer.hpp"

namespace assay::detail {
namespace {

/// Some of one suite's tests, by their places in the project.
struct ScriptCall {
  std::size_t suite = 0;
  std::vector<std::size_t> tests = {};
  std::vector<Record> properties = {};
  /// False where it names all the suite's cases at once, as its group or its folder.
  bool names_cases = false;
};

void fields(Archive& archive, ScriptCall& call) {
  archive.field("suite", call.suite);
  archive.field("tests", call.tests);
  archive.field("properties", call.properties);
  archive.field("names_cases", call.names_cases);
}

struct ScriptEffects {
  std::vector<ScriptCall> calls;
  std::vector<Record> records;
};

void fields(Archive& archive, ScriptEffects& effects) {
  archive.field("calls", effects.calls);
  archive.field("records", effects.records);
}

/// Follows the calls in order: one reaches only the tests that have been added before it.
class CallReader {
 public:
  explicit CallReader(const Project& project) : project_(project) {
    for (std::size_t i = 0; i < project.suites.size(); ++i)
      in_folder_[project.suites[i].suite.value("folder_key")].push_back(i);
  }

  ScriptEffects read(const std::vector<Record>& told) {
    for (auto record = told.begin(); record != told.end();) {
      const Record& head = *record;
      std::vector<std::string_view> words;
      while (++record != told.end() && record->key == "word") words.push_back(record->value);
      if (head.key == "folder") {
        enter_folder(head.value);
      } else if (head.key == "tests" || head.key == "directory") {
        take_call(words, head.key == "directory");
      } else {
        effects_.records.push_back(head);
      }
    }
    return std::move(effects_);
  }

 private:
  void enter_folder(const std::string& key) {
    folder_ = key;
    for (const std::size_t suite : in_folder_[key]) {
      const ListedSuite& listed = project_.suites[suite];
      if (project_.groups_tests) groups_[listed.suite.id] = suite;
      for (std::size_t test = 0; test < listed.tests.size(); ++test)
        places_[listed.tests[test].name] = {suite, test};
    }
  }

  /// As CTest takes them, where Assay's own declarations are stricter.
  std::vector<Record> properties_in(std::span<const std::string_view> words,
                                    std::string_view first_test) {
    std::vector<Record> properties;
    for (std::size_t i = 0; i + 1 < words.size(); i += 2) {
      auto& [name, value] =
          properties.emplace_back(Record{std::string(words[i]), std::string(words[i + 1])});
      if (name == "WORKING_DIRECTORY") value = os::absolute_path(value, project_.build_dir);
      if (name == "TIMEOUT" && parse_real(value).value_or(-1) < 0) value = "0";
      if (!is_known_property(name) && unknown_.insert(name).second)
        effects_.records.push_back({"unknown_property", fmt::format("{} {}", name, first_test)});
    }
    return properties;
  }

  void take_call(const std::vector<std::string_view>& words, bool is_of_folder) {
    const auto keyword = std::ranges::find(words, "PROPERTIES");
    if (keyword == words.end()) return;
    std::vector<Record> properties = properties_in({keyword + 1, words.end()}, words[0]);
    std::map<std::size_t, ScriptCall> calls;
    const auto add_all = [&](std::size_t suite) {
      for (std::size_t test = 0; test < project_.suites[suite].tests.size(); ++test)
        calls[suite].tests.push_back(test);
    };
    if (is_of_folder) {
      std::erase_if(properties, [](const Record& property) { return property.key != "LABELS"; });
      for (const std::size_t suite : in_folder_[folder_]) add_all(suite);
    }
    for (const std::string_view name : std::span(words.begin(), keyword)) {
      if (const auto place = places_.find(name); place != places_.end()) {
        calls[place->second.first].tests.push_back(place->second.second);
        calls[place->second.first].names_cases = true;
      } else if (const auto group = groups_.find(name); group != groups_.end()) {
        add_all(group->second);
      }
    }
    for (auto& [suite, call] : calls) {
      call.suite = suite;
      call.properties = properties;
      effects_.calls.push_back(std::move(call));
    }
  }

  const Project& project_;
  std::map<std::string, std::vector<std::size_t>> in_folder_;
  std::string folder_;
  std::unordered_map<std::string_view, std::pair<std::size_t, std::size_t>> places_;
  std::map<std::string_view, std::size_t> groups_;
  std::set<std::string> unknown_;
  ScriptEffects effects_;
};

/// From what `env -0` printed before and after the scripts ran.
void add_changed_variables(std::vector<Record>& records, std::string_view before,
                           std::string_view after) {
  const auto entries = [](std::string_view text) {
    std::map<std::string_view, std::string_view> by_name;
    for (const std::string_view entry : split(text, '\0')) {
      const std::string_view name = entry.substr(0, entry.find('='));
      if (name != "ASSAY_CTEST_LISTS") by_name[name] = entry;
    }
    return by_name;
  };
  auto old = entries(before);
  for (const auto& [name, entry] : entries(after)) {
    if (const auto was = old.extract(name); !was || was.mapped() != entry)
      records.push_back({"script_variable", std::string(entry)});
  }
  for (const auto& [name, entry] : old) records.push_back({"script_variable", std::string(name)});
}

ScriptEffects overhear_scripts(const Project& project, Inquiry& inquiry) {
  const std::string& folder = inquiry.folder();
  const auto write_told = [&](std::string_view moment) {
    return fmt::format("_assay_write_told({} {})\n", cmake_argument(folder), moment);
  };
  const std::string listener = value_of(project.records, "scripts_dir") + "/Overhear.cmake";
  os::Spawn how =
      ctest_over(project, ctest_roots(project), folder, CTestLists::names,
                 fmt::format("include({})\n{}", cmake_argument(listener), write_told("before")),
                 write_told("after"));
  how.arguments.emplace_back("-N");
  inquiry.run(how, "ctest cannot read the project's tests");
  ScriptEffects effects = CallReader(project).read(parse_records(os::read_file(folder + "/calls")));
  add_changed_variables(effects.records, os::read_file(folder + "/before"),
                        os::read_file(folder + "/after"));
  return effects;
}

}  // namespace

void give_properties(TestCase& test, const std::vector<Record>& properties) {
  for (const Record& property : properties) {
    test.properties.push_back(property);
    if (property.key == "DISABLED") test.disabled = is_on(property.value);
  }
}

void take_script_calls(Project& project, bool is_whole) {
  ScriptEffects effects = kept_answer<ScriptEffects>(
      project.state_dir + (is_whole ? "/ctest/calls" : "/ctest/calls-of-part"),
      key_of_ctest_call(project),
      [&](Inquiry& inquiry) { return overhear_scripts(project, inquiry); });
  std::ranges::move(effects.records, std::back_inserter(project.records));
  std::map<std::size_t, std::uint64_t> hashes;
  for (const ScriptCall& call : effects.calls) {
    ListedSuite& listed = project.suites.at(call.suite);
    for (const std::size_t test : call.tests)
      give_properties(listed.tests.at(test), call.properties);
    if (call.names_cases && project.has_scripts && listed.suite.value("is_scripted").empty())
      listed.suite.records.push_back({"is_scripted", "TRUE"});
    hashes[call.suite] = chain_hash(hashes[call.suite], quick_hash(to_binary(call)));
  }
  for (const auto& [suite, hash] : hashes) {
    ListedSuite& listed = project.suites[suite];
    listed.key += fmt::format(" {:x}", hash);
    if (!listed.inputs_key.empty()) listed.inputs_key += fmt::format(" {:x}", hash);
  }
}

}  // namespace assay::detail
