// Commands, coverage of labels, and how the values of a failed case are shown.
#include <map>

#include "engine.hpp"

namespace engine_tests {
namespace {

using testing::AllOf;
using testing::ContainsRegex;

int small_key(Choices& c) { return c.integer(0, 9); }

/// A map whose `put` does not replace.
void run_forgetful_map(Choices& c, void (*on_get)()) {
  std::map<int, std::string> real;
  std::map<int, std::string> model;
  const auto known_key = [&](Choices& d) { return d.choose(model).first; };
  const auto put = [&](int key, const std::string& value) {
    real.emplace(key, value);
    model[key] = value;
  };
  const auto get = [&](int key) {
    on_get();
    ASSERT_SAME(real.at(key), model.at(key));
  };
  assay::run_commands(
      c, 50,
      {assay::command("get", get, known_key).when([&] { return !model.empty(); }),
       assay::command("put", put, small_key), assay::command("clear", [&] { real = model = {}; })},
      [&] { EXPECT_EQ(real.size(), model.size()); });
}

TEST_F(Engine, CommandsShrinkToTheFewestSteps) {
  const Outcome outcome = run(PROPERTY((Choices & c), { run_forgetful_map(c, [] {}); }));
  EXPECT_THAT(input(outcome), ElementsAre(R"(put(0, ""))", R"(put(0, "a"))", "get(0)"));
  EXPECT_EQ(outcome.failures.size(), 1U);
  EXPECT_THAT(message(outcome), HasSubstr("draw 3 = get(0)  // model_test.cpp:"));
}

TEST_F(Engine, ACommandThatCrashesIsTheLastShown) {
  const Outcome outcome = run(PROPERTY((Choices & c), { run_forgetful_map(c, std::abort); }));
  EXPECT_THAT(input(outcome), ElementsAre(R"(put(0, ""))", "get(0)"));
}

TEST_F(Engine, AnInvariantIsCheckedAfterEachCommandAndItsOwnDrawsAreShown) {
  const auto body = [](Choices& c) {
    int sum = 0;
    assay::run_commands(c, 50, {assay::command("add", [&] { sum += c.integer(0, 5); })},
                        [&] { EXPECT_LT(sum, 5); });
  };
  EXPECT_THAT(input(run(PROPERTY((Choices & c), { body(c); }))), ElementsAre("add()", "5"));
}

TEST_F(Engine, CoverFailsAPropertyThatClearlyMissesItsShare) {
  const Outcome outcome =
      run(PROPERTY((Choices & c), { assay::cover(40, c.weighted(1, true, 99, false), "rare"); }));
  EXPECT_THAT(message(outcome),
              ContainsRegex("\"rare\" held in . of 100 cases, which is clearly under 40%"));
  EXPECT_THAT(outcome.failures.at(0).file, testing::EndsWith("model_test.cpp"));
  EXPECT_FALSE(os::exists(file()));
}

TEST_F(Engine, CoverRunsMoreCasesWhileItIsInDoubt) {
  const Outcome never = run(PROPERTY((int), { assay::cover(5, false, "never"); }));
  EXPECT_THAT(message(never), HasSubstr("held in 0 of 270 cases"));
  const Outcome fair =
      run(PROPERTY((Choices & c), { assay::cover(50, c.weighted(1, true, 1, false), "heads"); }));
  EXPECT_EQ(fair.status, Status::passed);
  EXPECT_GT(fair.property.value().labels.at("heads"), 30);
  EXPECT_THAT(message(run(PROPERTY((int), { assay::cover(120, true, "x"); }))),
              HasSubstr("from 0 to 100"));
}

TEST_F(Engine, EachDrawShowsItsLineAndALargeValueIsIndented) {
  const int line = __LINE__ + 2;
  const auto body = [](Choices& c) {
    c.draw<int>();
    c.one_of(small_key, to_1000);
    c.list(60, 60, small_key);
    FAIL();
  };
  const Outcome outcome = run(PROPERTY((Choices & c), { body(c); }));
  const auto place = [&](int offset) {
    return "  // model_test.cpp:" + std::to_string(line + offset) + "\n";
  };
  EXPECT_THAT(message(outcome),
              AllOf(HasSubstr("draw 1 = 0" + place(0) + "  draw 2 = 0" + place(1) + "  draw 3 = {" +
                              place(2) + "    0, 0, "),
                    HasSubstr(" 0,\n  }\n")));
  EXPECT_THAT(os::read_file(file()),
              AllOf(HasSubstr("# input: { 0, 0, "), Not(HasSubstr("model_test"))));
}

TEST_F(Engine, AnInputThatCouldNotBePrintedWhenItWasSavedHasNotChanged) {
  os::publish_file(
      file(), "# input: /* cannot be printed: use ASSAY_DERIVE, operator<< or PrintTo */\n7\n");
  EXPECT_EQ(run(PROPERTY((int), {})).property.value().notices, "");
}

}  // namespace
}  // namespace engine_tests
