#include "corpus_file.hpp"

#include <gmock/gmock.h>

#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/trial/context.hpp"

namespace assay::detail {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(CorpusFile, KeepsWhatAnotherJobHasAddedAndDropsWhatWasOutdone) {
  const std::string path = temp_dir() / "a folder \u00E9" / "x.corpus";
  CorpusFile(path).save({{9, 9}, {}});
  CorpusFile one(path);
  CorpusFile other(path);
  EXPECT_THAT(one.load(), ElementsAre(CorpusCase{}, CorpusCase{9, 9}));
  other.load();
  other.save({{}, {9, 9}, {~std::uint64_t{0}}});
  one.save({{}, {1}});
  EXPECT_EQ(os::read_file(path), "# assay corpus, format 1\n\n1\n18446744073709551615\n");
}

TEST(CorpusFile, SetsAsideWhatItCannotRead) {
  for (const std::string text : {"# assay corpus, format 1\n1 2\n3 x\n", "my own notes\n"}) {
    const std::string folder = temp_dir() / std::to_string(text.size());
    os::write_atomically(folder + "/x.corpus", text);
    CorpusFile file(folder + "/x.corpus");
    EXPECT_EQ(file.load().size(), text.starts_with('#') ? 1U : 0U);
    file.save({{5}});
    EXPECT_THAT(file.notices(), HasSubstr("Not all of the corpus could be read"));
    EXPECT_EQ(os::read_file(folder + "/" + os::list_folder(folder).at(1)), text);
  }
}

TEST(CorpusFile, LeavesAFolderOfItsNameAlone) {
  const std::string folder = temp_dir() / "module" / "x.corpus";
  os::make_folders(folder);
  CorpusFile file(folder);
  EXPECT_THAT(file.load(), testing::IsEmpty());
  file.save({{1}});
  EXPECT_THAT(file.notices(), HasSubstr("The corpus was not kept"));
}

TEST(SeedFiles, AreReadAtAnyDepthAndTheUnfitAreNamed) {
  const std::string folder = temp_dir();
  os::write_atomically(folder + "/long", "longer");
  os::write_atomically(folder + "/deep/short", "ab");
  os::write_atomically(folder + "/huge", std::string((1U << 20U) + 1, 'x'));
  os::make_symlink("nowhere", folder + "/broken");
  os::make_symlink(".", folder + "/loop");
  std::string notices;
  EXPECT_THAT(read_seed_files(folder, notices), ElementsAre("ab", "longer"));
  EXPECT_THAT(notices,
              testing::AllOf(HasSubstr("huge is over 1 MiB"), HasSubstr("broken is not a file")));
}

}  // namespace
}  // namespace assay::detail
