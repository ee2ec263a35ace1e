// The HTML report in a real browser. A script at the end of the page uses it as a reader would, and
// leaves what it saw as the only text of the document, which Chromium then prints.
#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/snapshot/mismatch.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "browser.hpp"
#include "sample_project.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;
using detail::Outcome;
using detail::Status;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view reader_tools = R"js(
const seen = [];
const all = selector => [...document.querySelectorAll(selector)];
const see = selector => seen.push(all(selector).map(element => element.textContent).join('|'));
function enter(selector, value) {
  Object.assign(all(selector)[0], {value}).dispatchEvent(new Event('input'));
}
function point(type, x, y) {
  const canvas = all('canvas')[0];
  const box = canvas.getBoundingClientRect();
  canvas.dispatchEvent(new PointerEvent(type, {
    pointerId: 1, clientX: box.left + x * box.width, clientY: box.top + y}));
}
)js";

class HtmlPage : public testing::Test {
 protected:
  HtmlPage() { std::filesystem::permissions(folder.path(), std::filesystem::perms::all); }

  void SetUp() override {
    if (!os::find_on_path("chromium")) GTEST_SKIP() << "chromium is not on PATH";
  }

  void make_page_of(const std::vector<Outcome>& tests) const {
    const std::string report = folder.path() + "/report.json";
    os::publish_file(report, R"({"format": 1, "tests": )" + detail::to_json(tests) + "}");
    run_tool({toolchain().assay, "merge", report, "--html", page});
  }

  std::vector<std::string> browse(const std::string& script) const {
    os::publish_file(
        page,
        fmt::format(
            "{}<script>{{{}try {{{}}} catch (problem) {{ seen.push(problem.stack); }}"
            "document.documentElement.textContent = `SEEN\n${{seen.join('\\n')}}\nEND`;}}</script>",
            os::read_file(page), reader_tools, script));
    std::filesystem::permissions(page, std::filesystem::perms::others_read,
                                 std::filesystem::perm_options::add);
    Arguments command = {"chromium",
                         "--headless",
                         "--disable-gpu",
                         "--disable-background-networking",
                         "--disable-component-update",
                         "--host-resolver-rules=MAP * ~NOTFOUND",
                         "--window-size=1400,1000",
                         "--user-data-dir=" + folder.path() + "/profile",
                         "--dump-dom",
                         "file://" + page};
    // Chromium's sandbox does not work for root.
    if (geteuid() == 0)
      command.insert(command.begin(),
                     {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
    const std::string shown =
        run_tool(command, {.env = {"HOME=" + folder.path(), "TMPDIR=" + folder.path()},
                           .cwd = folder.path()})
            .checked()
            .out;
    const std::size_t start = shown.find("SEEN\n") + 5;
    const auto seen =
        detail::lines(std::string_view(shown).substr(start, shown.rfind("END") - start));
    return {seen.begin(), seen.end()};
  }

  /// Not under TMPDIR, which only this user may enter.
  os::TemporaryFolder folder{"/tmp"};
  std::string page = folder.path() + "/report.html";
};

TEST_F(HtmlPage, ShowsARealRunWithItsDiffsAsTextAndFetchesNothing) {
  auto project = SampleProject::shared(files_in("integration/reports/sample"));
  const auto tests = project.assay({"run", "--json", "--html", page, "-E", "Shaky"}).tests();
  const std::string slowest = std::ranges::max(tests, {}, &detail::Outcome::duration_ms).name;
  EXPECT_THAT(
      browse(R"js(
    see('h1');
    see('#slowest .meter:first-child .name');
    seen.push(all('#labels .name').map(label => label.textContent).sort());
    enter('#search', 'differs BAD.d');
    see('.removed-word, .added-word');
    seen.push(new Set(all('.diff .removed, .diff .added').map(line => getComputedStyle(line).backgroundColor)).size);
    enter('#search', 'rows');
    see('details[open] summary .name');
    enter('#search', 'system-out');
    see('.row .name');
    seen.push(all('#detail')[0].textContent.includes("script>document.title = 'ran'"), document.title);
    seen.push(all('[src], [href]').length + performance.getEntriesByType('resource').length);)js"),
      ElementsAre("5 tests failed", slowest, "heads,tails", "cat|dog", "2", "Bad.Rows[1]",
                  "Bad.PrintsEveryByte", "true", HasSubstr("Assay: 3 passed, 5 failed"), "0"));
}

TEST_F(HtmlPage, SearchesFiltersAndChartsTenThousandTestsWithFewElements) {
  std::vector<Outcome> tests;
  for (int i = 0; i < 10'000; ++i) {
    const int turn = i / 2;
    tests.push_back({.name = fmt::format("Many.Case{}", i),
                     .module = fmt::format("module{}", i % 4),
                     .status = i == 5000 ? Status::failed
                               : i < 3   ? Status::skipped
                                         : Status::passed,
                     .duration_ms = i == 77 ? 10.0 : 9.0,
                     .started_ms = 1e12 + 10.0 * turn,
                     .job = 1 + i % 2});
  }
  make_page_of(tests);
  EXPECT_THAT(browse(R"js(
    seen.push(all('*').length < 600);
    see('#detail h3');
    all('#list')[0].scrollTop = 1e6;
    all('#list')[0].dispatchEvent(new Event('scroll'));
    see('.row:last-child .name');
    all('.chips .skipped')[0].click();
    see('.row .name');
    enter('#module', 'module1');
    see('#shown');
    all('#slowest .meter')[0].click();
    see('#detail h3, #shown');
    all('#list')[0].dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowDown', bubbles: true}));
    see('#detail h3');
    const middle = (1 + 48 / all('canvas')[0].clientWidth) / 2;
    point('pointerdown', middle, 10);
    point('pointerup', middle, 10);
    see('#detail h3');
    point('pointerdown', 0.9, 10);
    point('pointerup', 1, 10);
    point('pointermove', middle, 40);
    see('#tip');)js"),
              ElementsAre("true", "failedMany.Case5000", "Many.Case2",
                          "Many.Case0|Many.Case1|Many.Case2", "1 of 10,000 tests",
                          "10,000 of 10,000 tests|passedMany.Case77", "passedMany.Case7701",
                          "failedMany.Case5000", testing::ContainsRegex("Many.Case9[45].[13579]")));
}

TEST_F(HtmlPage, ShowsAPropertysNoticesAndNoTwoTextsThatLookAlike) {
  const auto compared = [](detail::FailureKind kind, const char* text) {
    return detail::Failure{.kind = kind, .message = "differs", .expected = text, .actual = text};
  };
  make_page_of({{.name = "One",
                 .failures = {compared(detail::FailureKind::snapshot, "hidden"),
                              compared(detail::FailureKind::assertion, "shown")},
                 .property = detail::PropertyRecord{.notices = "it gives another input"}}});
  EXPECT_THAT(browse("see('#detail pre');"),
              ElementsAre("expected: shown  actual: shown|it gives another input"));
}

/// One second of one job: Long, three rows of Table, and two attempts of Retried.
std::vector<Outcome> run_for_readers() {
  const auto ran = [](std::string name, Status status, double start, double length) {
    return Outcome{.name = std::move(name),
                   .module = "first",
                   .status = status,
                   .duration_ms = length,
                   .started_ms = 1e12 + start,
                   .job = 1};
  };
  Outcome lengthy = ran("Long", Status::failed, 0, 100);
  lengthy.failures = {
      {.message = "three   spaces", .diff = "-was in_the_diff\n+is\n", .stack = {"in_the_stack"}},
      {.message = "Expected equality of these values:", .expected = "41", .actual = "42"}};
  lengthy.failures.resize(40, {.message = "again"});
  lengthy.file = "/src/long_test.cpp";
  lengthy.rerun = "assay run -R Long";
  Outcome table = ran("Table", Status::failed, 100, 300);
  table.children = {ran("Table[a]", Status::failed, 100, 100),
                    ran("Table[b]", Status::passed, 200, 100),
                    ran("Table[" + std::string(400, 'c') + "]", Status::passed, 300, 100)};
  Outcome retried = ran("Retried", Status::flaky, 990, 10);
  retried.module = "second";
  retried.attempts = {ran("Retried", Status::failed, 600, 390)};
  std::vector<Outcome> tests = {
      lengthy, table, retried, {.name = "Filler1Fails", .module = "first"}};
  for (int i = 0; i < 40; ++i)
    tests.push_back(
        {.name = fmt::format("Filler{}", i), .module = "first", .status = Status::passed});
  tests.push_back({.name = "Odd é #&%=",
                   .module = "first",
                   .status = Status::skipped,
                   .skip_reason = "one line\nanother"});
  return tests;
}

TEST_F(HtmlPage, FollowsLinksKeysTouchAndCopyInChromium) {
  if (const std::string why = browser_obstacle("chromium"); !why.empty()) GTEST_SKIP() << why;
  make_page_of(run_for_readers());
  const ToolRun run = read_page("chromium", page);
  EXPECT_EQ(run.status, 0) << run;
}

TEST_F(HtmlPage, LoadsInFirefox) {
  if (const std::string why = browser_obstacle("firefox-esr"); !why.empty()) GTEST_SKIP() << why;
  make_page_of(run_for_readers());
  const ToolRun run = read_page("firefox", page);
  EXPECT_EQ(run.status, 0) << run;
}

TEST_F(HtmlPage, ShowsAllOfALongDiffAndRerunsOneRow) {
  auto project = SampleProject::shared(files_in("integration/reports/sample"));
  std::string stored = "first " + std::string(950, '.') + " last\n";
  for (int line = 0; line < 900; ++line) stored += fmt::format("line {}\n", line);
  const std::string file =
      project.assay({"run", "--json", "EveryByte"}).tests().at(0).snapshots.at(0).path;
  project.write(file, stored);
  Outcome test = project.assay({"run", "--json", "EveryByte"}).tests().at(0);
  const std::string value =
      detail::replace_all(detail::replace_all(stored, "st", "ST"), "line", "row");
  test.failures = {detail::mismatch_failure(file, stored, value)};
  test.snapshots.at(0).actual = value;
  make_page_of({test, project.assay({"run", "--json", "Rows"}).tests().at(0)});
  const std::vector<std::string> seen = browse(R"js(
    seen.push(all('.diff .added').length, all('.added')[0].textContent.replace(/\.{950}/, '').trim());
    enter('#search', 'Bad.Rows[1]');
    see('.focused h4:last-of-type + pre');)js");
  ASSERT_THAT(seen, ElementsAre("901", "+firST  laST", HasSubstr("--run")));
  EXPECT_EQ(run_tool({"sh", "-c", seen[2] + " --json"}).test("Bad.Rows").children.size(), 1U);

  project.remove(file);
  make_page_of({test});
  EXPECT_THAT(os::read_file(page), HasSubstr("row 899"));
}

TEST_F(HtmlPage, PutsTheTestsOfACtestRunInTheFirstFreeLane) {
  const auto ran = [](const char* name, double start, double length, const char* kind = "unit") {
    return Outcome{.name = name,
                   .kind = kind,
                   .status = Status::passed,
                   .duration_ms = length,
                   .started_ms = 1e12 + start};
  };
  make_page_of({ran("long", 0, 90), ran("beside", 10, 30), ran("after", 50, 50),
                ran("untimed", 0, 100, "ctest")});
  EXPECT_THAT(browse(R"js(
    seen.push(all('canvas')[0].style.height);
    for (const [x, y] of [[0.3, 14], [0.3, 42], [0.8, 42]]) {
      point('pointermove', x, y);
      seen.push(all('#tip')[0].textContent.split(' ')[0]);
    })js"),
              ElementsAre("78px", "long", "beside", "after"));
}

}  // namespace
}  // namespace assay::samples
