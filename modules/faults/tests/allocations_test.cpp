#include <gmock/gmock.h>
#include <malloc.h>

#include <cstdlib>
#include <cstring>
#include <functional>
#include <future>
#include <new>
#include <thread>

#include "assay/faults.hpp"
#include "assay/trial/isolation.hpp"
#include "sample_library.hpp"

namespace {

using testing::HasSubstr;

/// Through a volatile, so that no compiler drops the allocation.
bool freed(void* memory) {
  void* volatile kept = memory;
  const bool allocated = kept != nullptr;
  std::free(kept);
  return allocated;
}

bool can_allocate() { return freed(std::malloc(1)); }

template <class T>
bool deleted(T* object) {
  T* volatile kept = object;
  const bool allocated = kept != nullptr;
  delete kept;
  return allocated;
}

template <class T>
bool deleted_array(T* objects) {
  T* volatile kept = objects;
  const bool allocated = kept != nullptr;
  delete[] kept;
  return allocated;
}

struct alignas(256) Wide {
  char byte;
};

struct Allocator {
  const char* name;
  bool (*succeeds)();
};

std::vector<Allocator> malloc_family() {
  return {
      {"malloc", can_allocate},
      {"calloc", [] { return freed(std::calloc(2, 8)); }},
      {"realloc", [] { return freed(std::realloc(nullptr, 8)); }},
      {"reallocarray", [] { return freed(reallocarray(nullptr, 2, 8)); }},
      {"aligned_alloc", [] { return freed(std::aligned_alloc(64, 64)); }},
      {"memalign", [] { return freed(memalign(64, 8)); }},
      {"valloc", [] { return freed(valloc(8)); }},
      {"pvalloc", [] { return freed(pvalloc(8)); }},
      {"posix_memalign",
       [] {
         void* memory = nullptr;
         errno = posix_memalign(&memory, 64, 8);
         return freed(memory);
       }},
      {"strdup", [] { return freed(strdup("text")); }},
      {"strndup", [] { return freed(strndup("text", 2)); }},
      {"nothrow new", [] { return deleted(new (std::nothrow) int); }},
      {"nothrow new[]", [] { return deleted_array(new (std::nothrow) int[2]); }},
#ifndef ASSAY_DETAIL_FIRM_OPERATORS
      {"aligned nothrow new", [] { return deleted(new (std::nothrow) Wide); }},
      {"aligned nothrow new[]", [] { return deleted_array(new (std::nothrow) Wide[2]); }},
#endif
      {"malloc in a shared library", [] { return freed(sample::allocate(8)); }},
  };
}

TEST(Allocations, EachFunctionCountsOnceAndThenFailsWithEnomem) {
  for (const auto& [name, succeeds] : malloc_family()) {
    assay::fail_allocations_after(2);
    const std::array results = {succeeds(), succeeds(), succeeds(), (errno = 0, succeeds())};
    const int error = errno;
    assay::restore_allocations();
    EXPECT_THAT(results, testing::ElementsAre(true, true, false, false)) << name;
    EXPECT_EQ(error, ENOMEM) << name;
    EXPECT_TRUE(succeeds()) << name;
  }
}

TEST(Allocations, EachThrowingNewCountsOnce) {
  const std::vector<Allocator> forms = {
      {"new", [] { return deleted(new int); }},
      {"new[]", [] { return deleted_array(new int[2]); }},
      {"aligned new", [] { return deleted(new Wide); }},
      {"aligned new[]", [] { return deleted_array(new Wide[2]); }},
      {"in a shared library", [] { return deleted_array(sample::allocate_with_new(8)); }},
  };
  for (const Allocator& form : forms) {
    EXPECT_TRUE(assay::with_failing_allocations(1, form.succeeds)) << form.name;
    EXPECT_THROW(assay::with_failing_allocations(0, form.succeeds), std::bad_alloc) << form.name;
  }
}

TEST(Allocations, HooksThatAreNotArmedKeepTheFunctionsContracts) {
  const auto wide = std::make_unique<Wide>();
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(wide.get()) % alignof(Wide), 0U);
  char* copy = strndup("abcdef", 3);
  EXPECT_STREQ(copy, "abc");
  std::free(copy);
  const volatile std::size_t half = SIZE_MAX / 2;
  EXPECT_FALSE(freed(reallocarray(nullptr, half, 4)));
}

TEST(Allocations, ARefusedReallocKeepsTheOldBlock) {
  char* const volatile block = strdup("kept");
  EXPECT_EQ(assay::with_failing_allocations(0, [&] { return std::realloc(block, 4096); }), nullptr);
  EXPECT_STREQ(block, "kept");
  std::free(block);
}

TEST(Allocations, NewCallsTheNewHandlerAndTriesAgain) {
  const std::new_handler before = std::set_new_handler([] { assay::restore_allocations(); });
  assay::fail_allocations_after(0);
  const bool allocated = deleted(new int);
  std::set_new_handler(before);
  EXPECT_TRUE(allocated);
  EXPECT_EQ(assay::refused_allocations(), 1U);
}

TEST(Budgets, ArmingAgainStartsOver) {
  assay::fail_allocations_after(0);
  const bool first = can_allocate();
  const std::error_code error = assay::fail_allocations_after(1);
  const std::array results = {first, can_allocate(), can_allocate()};
  assay::restore_allocations();
  EXPECT_FALSE(error);
  EXPECT_THAT(results, testing::ElementsAre(false, true, false));
  EXPECT_EQ(assay::refused_allocations(), 1U);
}

TEST(Budgets, TheOneCallFormPutsBackTheBudgetThatItReplaced) {
  assay::fail_allocations_after(1);
  const bool inside = assay::with_failing_allocations(0, can_allocate);
  const std::array results = {inside, can_allocate(), can_allocate()};
  assay::restore_allocations();
  EXPECT_THAT(results, testing::ElementsAre(false, true, false));
  EXPECT_EQ(assay::with_failing_allocations(0, [] {}), std::error_code());
}

TEST(Budgets, WithoutFaultsNeitherCountsNorFails) {
  const auto results = assay::with_failing_allocations(1, [] {
    return std::array{assay::without_faults(can_allocate), can_allocate(), can_allocate(),
                      assay::without_faults(can_allocate)};
  });
  EXPECT_THAT(results, testing::ElementsAre(true, true, false, true));
}

TEST(Budgets, BelongToTheCallingThread) {
  std::atomic<int> stage = 0;
  bool other_thread = false;
  std::thread other([&] {
    stage.wait(0);
    other_thread = can_allocate();
    stage = 2;
  });
  const bool this_thread = assay::with_failing_allocations(0, [&] {
    stage = 1;
    stage.notify_one();
    while (stage != 2) std::this_thread::yield();
    return can_allocate();
  });
  other.join();
  EXPECT_TRUE(other_thread);
  EXPECT_FALSE(this_thread);
}

TEST(Budgets, EndWithTheSubtestThatArmedThem) {
  assay::subtest("leaves both armed", [] {
    assay::fail_files_after(0, EIO);
    assay::fail_allocations_after(0);
  });
  EXPECT_TRUE(can_allocate());
  EXPECT_TRUE(sample::open_with("/dev/null", 0));
}

TEST(Budgets, AnotherThreadsBudgetEndsWithTheScopeToo) {
  std::atomic<int> stage = 0;
  bool during = true;
  bool after = false;
  std::thread worker;
  assay::subtest("arms in a thread that outlives it", [&] {
    worker = std::thread([&] {
      assay::fail_allocations_after(0);
      during = can_allocate();
      stage = 1;
      while (stage != 2) std::this_thread::yield();
      after = can_allocate();
    });
    while (stage != 1) std::this_thread::yield();
  });
  stage = 2;
  worker.join();
  EXPECT_FALSE(during);
  EXPECT_TRUE(after);
}

TEST(Budgets, ATestMayEndWithThemArmed) {
  EXPECT_TRUE(std::filesystem::exists(assay::temp_dir()));
  assay::fail_files_after(0, EIO);
  assay::fail_allocations_after(0);
}

TEST_EACH(Budgets, EndWithTheirRow, (int row), std::vector{0, 1, 2}) {
  EXPECT_TRUE(can_allocate()) << row;
  assay::fail_allocations_after(0);
}

TEST(Budgets, TheRunnersReportingIsExempt) {
  const assay::detail::Outcome outcome = assay::detail::isolate([] {
    assay::fail_files_after(0, EIO);
    ADD_FAILURE() << "recorded under a file budget";
    assay::fail_allocations_after(0);
    assay::set_timeout(std::chrono::seconds(30));
    assay::fail_files_after(0, 0);
  });
  ASSERT_EQ(outcome.failures.size(), 2U);
  EXPECT_THAT(outcome.failures[0].message, HasSubstr("recorded under a file budget"));
  EXPECT_THAT(outcome.failures[1].message, HasSubstr("needs a positive errno"));
  EXPECT_THAT(outcome.failures[1].file, HasSubstr("allocations_test.cpp"));
}

TEST(Budgets, ACheckThatFailsUnderOneStillFailsTheTest) {
  const assay::detail::Outcome outcome = assay::detail::isolate([] {
    assay::fail_allocations_after(0);
    EXPECT_EQ(1, 2);
  });
  EXPECT_EQ(outcome.status, assay::detail::Status::failed);
}

}  // namespace
