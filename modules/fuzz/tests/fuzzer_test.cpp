// The search, on instrumented code in this process. It counts cases, and never reads a clock.
#include "fuzzer.hpp"

#include <gmock/gmock.h>

#include "assay/property/check.hpp"
#include "assay/property/stateful.hpp"
#include "assay/system/shared_memory.hpp"
#include "assay/trial/reporting.hpp"
#include "subjects.hpp"

namespace assay::detail {
namespace {

class Fuzzing : public testing::Test, private Subject {
 protected:
  /// Whether a search of `most` cases finds an input of which `is_wanted` holds.
  template <class T, class Wanted>
  bool finds(Wanted is_wanted, std::int64_t most = 200'000) {
    return finds_by([](Choices& c) { return c.draw<T>(); }, is_wanted, most);
  }

  template <class G, class Wanted>
  bool finds_by(G generator, Wanted is_wanted, std::int64_t most = 200'000) {
    const auto run = [&](Choices& c) {
      const auto input = generator(c);
      const InBody in_body(draws_of(c));
      return is_wanted(input);
    };
    return finds_in(run, most);
  }

  bool finds_in(FunctionRef<bool(Choices&)> run, std::int64_t most = 200'000) {
    run_ = run;
    Fuzzer fuzzer(state(), *this, 1);
    while (!has_found_ && state().passed < most) fuzzer.step();
    return has_found_;
  }

  SearchState& state() { return *reinterpret_cast<SearchState*>(memory_.data()); }

 private:
  CaseEnd run(Draws& draws) override {
    Choices c(draws);
    try {
      if (!run_(c)) return CaseEnd::passed;
    } catch (const Leaving&) {
      return CaseEnd::discarded;
    }
    has_found_ = true;
    return CaseEnd::stopped;
  }

  os::SharedMemory memory_{sizeof(SearchState)};
  FunctionRef<bool(Choices&)> run_;
  bool has_found_ = false;
};

using Bytes = std::vector<std::uint8_t>;

TEST_F(Fuzzing, PutsOperandsInPlace) {
  using Two = std::pair<int, std::uint64_t>;
  EXPECT_TRUE(finds<Two>([](Two two) { return subjects::is_magic(two.first, two.second); }, 2000));
}

TEST_F(Fuzzing, KeepsOneEquationWhileItSolvesAnother) {
  using Two = std::pair<int, int>;
  EXPECT_TRUE(
      finds<Two>([](Two two) { return subjects::solves_equations(two.first, two.second); }));
}

TEST_F(Fuzzing, UndoesShiftsAndRotations) {
  EXPECT_TRUE(finds<std::uint32_t>(subjects::is_scrambled));
}

TEST_F(Fuzzing, FindsANarrowRangeOfReals) {
  EXPECT_TRUE(finds<double>(subjects::is_in_narrow_range));
}

TEST_F(Fuzzing, SteersTextThatMatchesAPattern) {
  EXPECT_TRUE(
      finds_by([](Choices& c) { return c.matching("[1-9][0-9]*(px|em)"); },
               [](const std::string& text) { return subjects::spells_number(text.c_str()); }));
}

TEST_F(Fuzzing, SteersUniqueItemsBehindARareWeight) {
  const auto ids = [](Choices& c) { return c.unique_list(2, 9, any<int>); };
  EXPECT_TRUE(finds_by(
      [&](Choices& c) {
        return c.weighted(1000, std::vector{0, 0}, 1, ids);
      },
      [](const std::vector<int>& xs) { return subjects::solves_equations(xs[0], xs[1]); }));
}

TEST_F(Fuzzing, SteersTheArgumentsOfCommands) {
  const auto run = [](Choices& c) {
    int kept = 0;
    bool is_found = false;
    const InBody in_body(draws_of(c));
    run_commands(c, 10,
                 {command("keep", [&](int n) { kept = n; }), command("try", [&](std::uint64_t n) {
                    is_found |= subjects::is_magic(kept, n);
                  })});
    return is_found;
  };
  EXPECT_TRUE(finds_in(run));
}

TEST_F(Fuzzing, MendsAChecksum) {
  EXPECT_TRUE(finds<Bytes>(
      [](const Bytes& bytes) { return subjects::is_checked_packet(bytes.data(), bytes.size()); }));
}

TEST_F(Fuzzing, SpellsANumber) {
  EXPECT_TRUE(finds<std::string>(
      [](const std::string& text) { return subjects::spells_number(text.c_str()); }));
}

TEST_F(Fuzzing, FollowsALoopThatComparesItemByItem) {
  EXPECT_TRUE(
      finds<std::string>([](const std::string& text) { return subjects::is_key(text.c_str()); }));
}

TEST_F(Fuzzing, SharesATotalAmongItems) {
  using Ints = std::vector<int>;
  EXPECT_TRUE(
      finds<Ints>([](const Ints& xs) { return subjects::has_total(xs.data(), xs.size()); }));
}

TEST_F(Fuzzing, FollowsAScoreWhereTheCodeTellsNothing) {
  EXPECT_TRUE(finds<std::string>([](const std::string& text) {
    const std::string_view wanted = "steered";
    const auto same = std::ranges::mismatch(text, wanted).in2 - wanted.begin();
    maximize(same);
    return text.starts_with(wanted);
  }));
}

TEST_F(Fuzzing, KeepsFewAndSmallCases) {
  EXPECT_FALSE(finds<std::string>(
      [](const std::string& text) { return subjects::spells_number(text.substr(0, 3).c_str()); },
      20'000));
  Corpus& corpus = state().corpus;
  EXPECT_THAT(corpus.size(), testing::AllOf(testing::Ge(3U), testing::Le(20U)));
  for (const EntryId id : corpus.live_entries()) EXPECT_LE(corpus.draws_of(id).size(), 40U);
}

TEST_F(Fuzzing, StartsFromASeedFile) {
  const std::string_view seed = "caf\xC3\xA9 unguessable";
  const std::vector<Cell> bytes(seed.begin(), seed.end());
  state().inbox.add({Inbox::Kind::seed_file, bytes});
  EXPECT_TRUE((
      finds<std::pair<int, std::string>>([&](const auto& two) { return two.second == seed; }, 10)));
}

}  // namespace
}  // namespace assay::detail
