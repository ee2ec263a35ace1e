#include "test_index.hpp"

#include <algorithm>
#include <span>

#include "adapter.hpp"

namespace assay::detail {
namespace {

struct IndexedTest {
  std::size_t hash;
  registry::Entry entry;
};

/// Of a name's letters and digits, case aside, so that names with one slug have one hash.
std::size_t loose_hash(const std::string& name) {
  std::size_t sum = 0;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    const bool counts = (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte > 127;
    if (counts) sum = sum * 257 + byte;
  }
  return sum;
}

/// Never destroyed, as the registry is not.
const std::vector<IndexedTest>& test_index() {
  static const auto* const index = [] {
    auto* tests = new std::vector<IndexedTest>();
    registry::for_each_test([&](const registry::Entry& entry) {
      tests->push_back({loose_hash(shown_name(registry::full_name(*entry.test))), entry});
    });
    std::ranges::sort(*tests, {}, &IndexedTest::hash);
    return tests;
  }();
  return *index;
}

std::span<const IndexedTest> tests_like(const std::string& shown) {
  const auto [first, last] =
      std::ranges::equal_range(test_index(), loose_hash(shown), {}, &IndexedTest::hash);
  return {first, last};
}

}  // namespace

std::string shown_name(const std::string& name) {
  const std::string registered = registered_name(name);
  return registered.empty() ? name : registered;
}

void index_tests() { test_index(); }

std::vector<registry::Entry> find_tests(const std::string& name) {
  std::vector<registry::Entry> found;
  for (const IndexedTest& one : tests_like(shown_name(name))) {
    if (registry::full_name(*one.entry.test) == name) found.push_back(one.entry);
  }
  return found;
}

std::vector<std::string> list_lookalikes(const std::string& name) {
  std::vector<std::string> names;
  for (const IndexedTest& one : tests_like(name)) {
    names.push_back(shown_name(registry::full_name(*one.entry.test)));
  }
  return names;
}

}  // namespace assay::detail
