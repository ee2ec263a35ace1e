// GoogleTest's tests, through its public interface.
#include <algorithm>

#include "adapter.hpp"

namespace assay::detail {
namespace {

using ::testing::TestInfo;

struct IndexedTest {
  std::size_t hash;
  Entry entry;
};

/// Of a name's letters and digits, case aside, so that names with one slug have one hash.
std::size_t loose_hash(std::string_view name) {
  std::size_t sum = 0;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    const bool counts = (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte > 127;
    if (counts) sum = sum * 257 + byte;
  }
  return sum;
}

}  // namespace

void for_each_test(FunctionRef<void(const Entry&)> visit, int first) {
  const ::testing::UnitTest& unit = *::testing::UnitTest::GetInstance();
  for (int i = first; i < unit.total_test_suite_count(); ++i) {
    auto* const suite = const_cast<::testing::TestSuite*>(unit.GetTestSuite(i));
    for (int j = 0, count = suite->total_test_count(); j < count; ++j) {
      visit({suite, const_cast<TestInfo*>(suite->GetTestInfo(j))});
    }
  }
}

std::string full_name(const TestInfo& test) {
  return std::string(test.test_suite_name()).append(".").append(test.name());
}

bool has_name(const Entry& entry, std::string_view name) {
  return name.ends_with(entry.test->name()) && full_name(*entry.test) == name;
}

bool is_disabled(const TestInfo& test) {
  const auto is_off = [](std::string_view part) {
    return part.starts_with("DISABLED_") || part.find("/DISABLED_") != std::string_view::npos;
  };
  return is_off(test.test_suite_name()) || is_off(test.name());
}

Place place_of(const TestInfo& test) {
  std::string name = full_name(test);
  if (std::string registered = registered_name(name); !registered.empty()) name.swap(registered);
  return {std::move(name), test.file() != nullptr ? test.file() : "", test.line()};
}

const ::testing::TestResult& current_result() {
  const ::testing::UnitTest& unit = *::testing::UnitTest::GetInstance();
  if (const TestInfo* test = unit.current_test_info()) return *test->result();
  if (const auto* suite = unit.current_test_suite()) return suite->ad_hoc_test_result();
  return unit.ad_hoc_test_result();
}

std::vector<Entry> tests_like(const std::string& name) {
  // Never destroyed, as the registry is not.
  static const auto* const index = [] {
    auto* tests = new std::vector<IndexedTest>();
    for_each_test([&](const Entry& entry) {
      tests->push_back({loose_hash(place_of(*entry.test).name), entry});
    });
    std::ranges::sort(*tests, {}, &IndexedTest::hash);
    return tests;
  }();
  std::vector<Entry> found;
  const std::size_t hash = loose_hash(name);
  for (auto one = std::ranges::lower_bound(*index, hash, {}, &IndexedTest::hash);
       one != index->end() && one->hash == hash; ++one)
    found.push_back(one->entry);
  return found;
}

}  // namespace assay::detail
