// The cost of a case with a trivial body, in each library's whole engine, inside a real test.
#include <benchmark/benchmark.h>
#include <rapidcheck/state.h>
#include <sys/resource.h>

#include <assay/property.hpp>
#include <cmath>
#include <cstdio>
#include <deque>
#include <set>
#include <unordered_map>

#include "contest.hpp"

namespace {

using assay::Choices;
namespace gen = rc::gen;

struct Record {
  int id;
  double weight;
  bool active;
  std::string name;
};
ASSAY_DERIVE(Record, id, weight, active, name);

struct Tree {
  int value = 0;
  std::shared_ptr<Tree> left;
  std::shared_ptr<Tree> right;
};
ASSAY_DERIVE(Tree, value, (left, assay::or_null), (right, assay::or_null));

rc::Gen<Tree> trees() {
  return gen::withSize([](int size) {
    const auto none = gen::just(std::shared_ptr<Tree>());
    const auto child =
        size == 0 ? none
                  : gen::weightedOneOf<std::shared_ptr<Tree>>(
                        {{1, none}, {4, gen::makeShared<Tree>(gen::scale(0.5, gen::lazy(trees)))}});
    return gen::build<Tree>(gen::set(&Tree::value), gen::set(&Tree::left, child),
                            gen::set(&Tree::right, child));
  });
}

// A stack, whose model is its depth.
struct Step {
  bool pushes;
  int value;
};

std::vector<Step> history(Choices& c) {
  const auto next = [](Choices& d, int depth) {
    return depth == 0 || d.boolean() ? Step{true, d.draw<int>()} : Step{false, 0};
  };
  return assay::commands(c, 100, 0, next,
                         [](int depth, Step step) { return depth + (step.pushes ? 1 : -1); });
}

using Command = rc::state::Command<int, int>;
struct Push : Command {
  int value = *gen::arbitrary<int>();
  void apply(int& depth) const override { ++depth; }
};
struct Pop : Command {
  void checkPreconditions(const int& depth) const override { RC_PRE(depth > 0); }
  void apply(int& depth) const override { --depth; }
};

std::size_t elements(int /*number*/) { return 1; }
std::size_t elements(double /*number*/) { return 1; }
template <class... Parts>
std::size_t elements(const std::tuple<Parts...>& /*parts*/) {
  return sizeof...(Parts);
}
std::size_t elements(const Record& record) { return 3 + record.name.size(); }
std::size_t elements(const Tree& tree) {
  return 1 + (tree.left ? elements(*tree.left) : 0) + (tree.right ? elements(*tree.right) : 0);
}
std::size_t elements(const std::map<int, std::string>& entries) {
  std::size_t count = entries.size();
  for (const auto& entry : entries) count += entry.second.size();
  return count;
}
template <class Items>
std::size_t elements(const Items& items) {
  if constexpr (requires { items.begin()->size(); }) {
    std::size_t count = 0;
    for (const auto& item : items) count += item.size();
    return count;
  } else {
    return items.size();
  }
}

void report(benchmark::State& state, std::size_t total, int cases) {
  state.counters["elements"] = static_cast<double>(total) / static_cast<double>(state.iterations());
  state.counters["size"] = state.counters["elements"] / cases;
}

template <class G>
void check_with_assay(G generator, int cases, std::size_t& total) {
  using Input = assay::Generated<G>;
  const auto body = [&](const Input& input) { total += elements(input); };
  assay::detail::Signature<void(const Input&)>::template check<true>(
      body, {.generator = generator, .cases = cases}, {}, {});
}

template <class G, class Input>
void add_row(const std::string& name, int cases, G own, rc::Gen<Input> peer) {
  const auto with_assay = [=](benchmark::State& state) {
    const contest::Shared<std::size_t> total;
    while (state.KeepRunning()) check_with_assay(own, 5 * cases, *total);
    report(state, *total, 5 * cases);
  };
  const auto with_rapidcheck = [=](benchmark::State& state) {
    std::size_t total = 0;
    const auto property = rc::detail::toProperty([&] { total += elements(*peer); });
    while (state.KeepRunning()) contest::run_rapidcheck(property, 1, cases, true);
    report(state, total, cases);
  };
  for (auto* added :
       {benchmark::RegisterBenchmark((name + "/Assay").c_str(), with_assay),
        benchmark::RegisterBenchmark((name + "/RapidCheck").c_str(), with_rapidcheck)}) {
    added->Iterations(1)->Repetitions(5)->ReportAggregatesOnly();
  }
}

template <class T>
void add_default_row(const std::string& name, int cases) {
  add_row(name, cases, assay::any<T>, gen::arbitrary<T>());
}

/// Takes the medians in pairs, Assay's first.
class Ratios : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override {
    std::printf("%-20s %21s %21s\n%-20s %8s %12s %8s %12s %7s\n", "", "Assay", "RapidCheck",
                "input", "size", "ns/element", "size", "ns/element", "ratio");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.aggregate_name != "median") continue;
      const std::string& name = run.run_name.function_name;
      const double cost = run.GetAdjustedCPUTime() / run.counters.at("elements");
      if (own_ == 0) std::printf("%-20s", name.substr(0, name.find('/')).c_str());
      std::printf(" %8.1f %12.1f", run.counters.at("size").value, cost);
      if (own_ != 0) {
        std::printf(" %7.1f\n", cost / own_);
        logs_ += std::log(cost / own_);
        ++rows_;
      }
      own_ = own_ == 0 ? cost : 0;
    }
  }

  void Finalize() override {
    std::printf("%-64s %7.1f\n", "geometric mean", std::exp(logs_ / rows_));
  }

 private:
  double own_ = 0;
  double logs_ = 0;
  int rows_ = 0;
};

void run_rows() {
  rc::detail::configuration();
  Ratios ratios;
  benchmark::RunSpecifiedBenchmarks(&ratios);
  benchmark::ClearRegisteredBenchmarks();
}

TEST(Properties, Speed) {
  using assay::any;
  using Map = std::map<int, std::string>;
  add_row("int", 100'000, any<int>, gen::arbitrary<int>());
  add_row("vector<int>", 20'000, any<std::vector<int>>, gen::arbitrary<std::vector<int>>());
  add_row("string", 50'000, any<std::string>, gen::arbitrary<std::string>());
  add_row("map<int, string>", 3'000, any<Map>, gen::arbitrary<Map>());
  add_row("struct", 40'000, any<Record>,
          gen::build<Record>(gen::set(&Record::id), gen::set(&Record::weight),
                             gen::set(&Record::active), gen::set(&Record::name)));
  add_row("binary tree", 5'000, any<Tree>, trees());
  add_row("stateful commands", 5'000, history,
          rc::state::gen::commands(0, rc::state::gen::execOneOfWithArgs<Push, Pop>()));
  add_default_row<double>("double", 100'000);
  add_default_row<std::vector<double>>("vector<double>", 10'000);
  add_default_row<std::vector<std::string>>("vector<string>", 3'000);
  add_default_row<std::set<std::int64_t>>("set<int64_t>", 10'000);
  add_default_row<std::vector<std::pair<int, bool>>>("vector<pair>", 10'000);
  add_default_row<std::vector<std::vector<int>>>("vector<vector<int>>", 1'000);
  run_rows();
}

// Nothing may be tuned on these.
TEST(Properties, SpeedOnUnseenInputs) {
  add_default_row<std::tuple<std::int64_t, float, bool>>("tuple of three", 40'000);
  add_default_row<std::vector<std::uint8_t>>("vector<uint8_t>", 10'000);
  add_default_row<std::deque<short>>("deque<short>", 10'000);
  add_default_row<std::vector<std::array<float, 3>>>("vector<float[3]>", 3'000);
  add_default_row<std::unordered_map<int, double>>("unordered_map", 5'000);
  add_default_row<std::set<std::string>>("set<string>", 2'000);
  run_rows();
}

TEST(Properties, Memory) {
  for (const int cases : {1'000, 1'000'000}) {
    const contest::Shared<long> peak;
    const auto body = [&](const std::vector<int>& xs) {
      assay::label(xs.empty() ? "empty" : "not empty");
      if (!xs.empty()) return;
      rusage usage = {};
      getrusage(RUSAGE_SELF, &usage);
      *peak = usage.ru_maxrss;
    };
    assay::detail::Signature<void(const std::vector<int>&)>::check<false>(body, {.cases = cases},
                                                                          {}, {});
    std::printf("peak memory after %d cases: %ld KiB\n", cases, *peak);
  }
}

}  // namespace
