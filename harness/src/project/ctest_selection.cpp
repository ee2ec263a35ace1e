#include "ctest_selection.hpp"

#include "assay/supervisor/sandbox.hpp"
#include "assay/system/files.hpp"
#include "foreign.hpp"

namespace assay::detail {

bool selects_nothing(const Project& project, const CTestCall& call, const std::string& folder) {
  if (!call.selecting_words) return false;
  // The project may give any test more labels than Assay knows of.
  const bool goes_by_name = call.is_selection_exact && !call.selection.uses_labels();
  if (call.is_selection_exact && takes_a_listed_test(project, call.selection, folder)) return false;
  if (goes_by_name && !project.has_foreign_tests) return true;

  const os::TemporaryFolder apart(sandbox_root());
  const auto repeat_call = [&](const std::string& root, const std::vector<std::string>& more) {
    const CTestLists lists = goes_by_name ? CTestLists::names : CTestLists::all;
    os::Spawn how = ctest_over(project, {root}, apart.path(), lists);
    for (const std::string& word : *call.selecting_words) {
      const std::string& option = how.arguments.back();
      const bool is_file =
          (option == "-I" || option == "--tests-information" || option.ends_with("-from-file")) &&
          os::exists(word);
      how.arguments.push_back(is_file ? os::absolute_path(word, folder) : word);
    }
    // A preset may name other files to write, and may ask for silence.
    const std::string log = apart.path() + "/log";
    how.arguments.insert(how.arguments.end(), {"--test-dir", apart.path(), "-O", log,
                                               "--output-junit", apart.path() + "/junit.xml"});
    how.arguments.insert(how.arguments.end(), more.begin(), more.end());
    // Presets are looked for where ctest was typed, which it has left by now.
    for (const std::string& typed_in : {project.source_dir, os::get_variable("PWD").value_or("")}) {
      if (!os::exists(typed_in)) continue;
      how.folder = typed_in;
      if (os::run_capturing(how).status.succeeded())
        return os::read_file_if_present(log).value_or("");
    }
    return std::string();
  };
  static const Pattern enabled_test(R"((?m)^ *Test +#\d+: .*+(?<! \(Disabled\))$)");
  const std::string listing = repeat_call(folder, {"-N"});
  if (listing.find("Total Tests: ") == std::string::npos || enabled_test.matches(listing))
    return false;
  // A preset may have its own rule for no tests, which shows in a folder that has none.
  os::publish_file(apart.path() + "/none/CTestTestfile.cmake", "");
  return repeat_call(apart.path() + "/none", {}).find("No tests were found") != std::string::npos;
}

}  // namespace assay::detail
