#include <assay/property.hpp>
#include <string>
#include <vector>

#include "assay/system/command_line.hpp"

namespace assay::detail::os {
namespace {

TEST_PROPERTY(WindowsCommandLine, IsSplitIntoTheWordsThatWereJoined, (Choices & choose)) {
  std::vector<std::string> words = {R"(c:\a folder\program.exe)"};
  for (int count = choose.integer(0, 4); count > 0; --count) {
    std::string& word = words.emplace_back();
    for (int length = choose.integer(0, 6); length > 0; --length)
      word += "a \t\n\\\"^"[choose.integer(0, 6)];
  }
  EXPECT_EQ(split_command_line(join_command_line(words)), words);
}

}  // namespace
}  // namespace assay::detail::os
