// Every public name, in one source.
#include <assay/assay.hpp>
#include <assay/fakes.hpp>
#include <assay/faults.hpp>
#include <assay/integration.hpp>

using namespace std::chrono_literals;

std::string greeting() { return "hello"; }
std::string expensive_dump() { return "dump"; }
std::string render(const std::vector<int>& items = {1}) { return std::string(items.size(), '*'); }
std::string page() { return "<p>"; }
std::string format(int n) { return std::to_string(n); }
std::optional<int> parse(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(std::stoi(text));
}
int twice(int n) { return 2 * n; }
std::string encode(const std::string& text, int) { return text; }
std::string decode(const std::string& text) { return text; }
int nth(const std::vector<int>& xs, std::size_t i) { return xs.at(i); }

TEST(Report, Renders) {
  assay::set_timeout(5s);
  assay::note([&] { return expensive_dump(); });
  assay::note("seed " + std::to_string(assay::seed()));
  std::filesystem::path dir = assay::temp_dir();
  EXPECT_NE(dir, assay::package_dir());
  EXPECT_SNAPSHOT(greeting(), "hello");
  ASSERT_SNAPSHOT(greeting(), "hello");
  EXPECT_SNAPSHOT_FILE(render());
  ASSERT_SNAPSHOT_FILE(page(), "page.html");
  EXPECT_IS_OK(parse("1"));
  ASSERT_IS_OK(parse("1"));
  EXPECT_IS_ERR(parse(""));
  ASSERT_IS_ERR(parse(""));
  EXPECT_CLOSE(1.0, 1.05, 0.1);
  ASSERT_CLOSE(1.0, 1.05, 0.1);
  assay::subtest("empty", [&] { EXPECT_EQ(render({}), ""); });
}

TEST_EACH(Math, Doubles, (int n), std::vector{1, 2, 3}) { EXPECT_EQ(twice(n), n + n); }

TEST_PROPERTY(Codec, RoundTrips, (const std::string& text, int level)) {
  assay::label(text.empty() ? "empty" : "not empty");
  EXPECT_EQ(decode(encode(text, level)), text);
}

int cents(assay::Choices& c) { return c.integer(0, 10'000); }

TEST_PROPERTY(Price, Formats, (int n), .generator = cents, .examples = {0, 99}, .cases = 500,
              .discards = 5000, .shrinks = 2000, .timeout = 50s, .case_timeout = 10'000ms) {
  EXPECT_EQ(parse(format(n)), n);
}

TEST_PROPERTY(List, Indexes, (assay::Choices & c)) {
  auto xs = c.list(1, 20, cents);
  auto i = c.integer<std::size_t>(0, xs.size() - 1);
  EXPECT_EQ(nth(xs, i), xs[i]);
}

struct Item {
  std::string name;
  int price;
};
enum class Color { red, green, blue };
template <class T>
struct Box {
  T value;
};
struct Point {
  int x;
};
ASSAY_DERIVE(Item, name, (price, cents));
ASSAY_DERIVE_ENUM(Color, red, green, blue);
template <class T>
ASSAY_DERIVE(Box<T>, value);
template <>
struct assay::Arbitrary<Point> {
  static Point draw(assay::Choices& c) { return {cents(c)}; }
};

struct Shop : testing::Test {};
TEST_PROPERTY_F(Shop, Derives, (const Box<Item>& box, Color color, Point point)) {
  EXPECT_LE(box.value.price, 10'000);
  EXPECT_LE(color, Color::blue);
  EXPECT_GE(point.x, 0);
}

TEST_PROPERTY(Choices, Draw, (assay::Choices & c)) {
  c.assume(c.integer(0, 99) != 50);
  EXPECT_LE(c.real(0.0, 1.0), 1.0);
  EXPECT_LT(c.real_below(0.0, 1.0), 1.0);
  EXPECT_THAT(c.boolean(), testing::A<bool>());
  EXPECT_THAT(c.choose({1, 2}), testing::AnyOf(1, 2));
  EXPECT_EQ(c.choose(std::vector<std::string>{"a", "b"}).size(), 1U);
  EXPECT_THAT(c.one_of(cents, assay::any<int>), testing::A<int>());
  EXPECT_LE(c.list(3, assay::any<Item>).size(), 3U);
  EXPECT_LE(c.map(3, cents, assay::any<Color>).size(), 3U);
  EXPECT_LE(c.string(3).size(), 12U);
  EXPECT_LE(c.string(3, "ab").size(), 3U);
  EXPECT_LE(c.bytes(3).size(), 3U);
  EXPECT_GE(c.draw<Point>().x, 0);
  EXPECT_GE(c.draw(cents), 0);
}

TEST_PROPERTY(Counter, Agrees, (assay::Choices & c)) {
  const auto next = [](assay::Choices& from, int) { return cents(from); };
  const auto add = [](int& total, int amount) { return total += amount; };
  const auto history = assay::commands(c, 10, 0, next, std::plus<int>());
  assay::agree(assay::Machine{0, 0, add, add}, history);
}

assay::Trial all = assay::suite(
    "math", {assay::test("adds", [] { EXPECT_EQ(1 + 1, 2); }),
             assay::with_timeout(50s, assay::test("slow", [] { EXPECT_EQ(twice(1), 2); })),
             assay::with_cases(
                 500, assay::property("commutes", [](int a, int b) { EXPECT_EQ(a ^ b, b ^ a); }))});
ASSAY_REGISTER(all);

TEST(Values, Run) {
  assay::Report report = assay::run({all});
  EXPECT_EQ(report.passed, 3);
}

TEST(Programs, Run) {
  const std::filesystem::path dir = assay::temp_dir();
  assay::ProgramOutput r = assay::run_program("zipper", {"--help"});
  EXPECT_EQ(std::tie(r.status, r.signal, r.out, r.err), std::tuple(0, 0, "listening\n", ""));
  r = assay::run_program(
      {.program = "zipper", .args = {"-"}, .env = {{"LANG", "C"}}, .cwd = dir, .input = "text"});
  EXPECT_EQ(r.status, 0);
  r = assay::run_on_path("cat", {"fixtures/input.txt"});
  EXPECT_EQ(r.out, "text\n");
  assay::Process server = assay::start_program({.program = "server"});
  server.wait_for_output("listening");
}

TEST(Faults, Arm) {
  int runs = 0;
  const auto action = [&] { ++runs; };
  const auto check = [&] { EXPECT_EQ(runs, 3); };
  assay::fail_allocations_after(0);
  assay::restore_allocations();
  assay::fail_files_after(0, ENOSPC);
  assay::restore_files();
  assay::with_failing_allocations(2, action);
  assay::with_failing_files(0, ENOSPC, action);
  assay::sweep_allocations(action, check);
  assay::sweep_files(ENOSPC, action, check);
  assay::sweep_allocations(action);
  assay::sweep_files(ENOSPC, action);
}

template <class... Fakes>
constexpr bool are_classes = (std::is_class_v<Fakes> && ...);
static_assert(are_classes<assay::FakeClock, assay::FakeChronoClock<Point>, assay::FakeStream,
                          assay::SeededRandom, assay::MemoryConsole, assay::ScriptedInput,
                          assay::ScriptedArgs, assay::ScriptedEnv, assay::MemoryFs,
                          assay::ScriptedProcess, assay::ScriptedNet, assay::ScriptedSys>);
