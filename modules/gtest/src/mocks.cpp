// GoogleMock checks a mock when it is destroyed, and looks for leaked ones in an exit handler. A
// fork that runs one body gets to neither, and GoogleMock's list of mocks cannot be reached. So the
// link wraps the calls that its headers make, and such a fork keeps a list of its own. Nothing here
// includes or needs GoogleMock.
#include <map>
#include <mutex>

#include "adapter.hpp"
#include "assay/base/own_work.hpp"
#include "assay/trial/reporting.hpp"

namespace assay::detail {

// A `method` is the UntypedFunctionMockerBase that MOCK_METHOD puts in a mock.
#define ASSAY_DETAIL_WRAPS(name, symbol, parameters)                    \
  [[gnu::weak]] void gmock_##name parameters __asm__("__real_" symbol); \
  [[gnu::used]] void on_##name parameters __asm__("__wrap_" symbol)

ASSAY_DETAIL_WRAPS(make_method, "_ZN7testing8internal25UntypedFunctionMockerBaseC2Ev", (void*));
ASSAY_DETAIL_WRAPS(destroy_method, "_ZN7testing8internal25UntypedFunctionMockerBaseD2Ev", (void*));
ASSAY_DETAIL_WRAPS(own_method, "_ZN7testing8internal25UntypedFunctionMockerBase13RegisterOwnerEPKv",
                   (void*, void*));
ASSAY_DETAIL_WRAPS(use_mock, "_ZN7testing4Mock31RegisterUseByOnCallOrExpectCallEPKvPKci",
                   (void*, const char*, int));
ASSAY_DETAIL_WRAPS(allow_leak, "_ZN7testing4Mock9AllowLeakEPKv", (void*));
[[gnu::weak]] bool gmock_verify(void* mock) __asm__(
    "_ZN7testing4Mock26VerifyAndClearExpectationsEPv");
[[gnu::weak]] extern bool gmock_catches_leaks __asm__(
    "_ZN7testing30FLAGS_gmock_catch_leaked_mocksE");

namespace {

struct UsedMock {
  const char* file = "";
  int line = 0;
  bool is_made_here = false;
  bool may_leak = false;

  bool is_leaked() const {
    return is_made_here && !may_leak && (&gmock_catches_leaks == nullptr || gmock_catches_leaks);
  }
};

struct WatchedMocks {
  std::mutex mutex;
  /// Each living method that was made here, and its mock once that is used.
  std::map<void*, void*> methods;
  std::map<void*, UsedMock> used;
};
WatchedMocks* watched_mocks = nullptr;

void with_watched_mocks(FunctionRef<void(WatchedMocks&)> use) {
  if (watched_mocks == nullptr) return;
  const OwnWork exempt;
  const std::scoped_lock lock(watched_mocks->mutex);
  use(*watched_mocks);
}

std::map<void*, UsedMock> used_mocks() {
  std::map<void*, UsedMock> used;
  with_watched_mocks([&](const WatchedMocks& mocks) { used = mocks.used; });
  return used;
}

}  // namespace

void on_make_method(void* method) {
  gmock_make_method(method);
  with_watched_mocks([&](WatchedMocks& mocks) { mocks.methods[method] = nullptr; });
}

void on_destroy_method(void* method) {
  with_watched_mocks([&](WatchedMocks& mocks) {
    if (const auto known = mocks.methods.extract(method)) mocks.used.erase(known.mapped());
  });
  gmock_destroy_method(method);
}

void on_own_method(void* method, void* mock) {
  gmock_own_method(method, mock);
  with_watched_mocks([&](WatchedMocks& mocks) {
    const auto known = mocks.methods.find(method);
    if (known == mocks.methods.end()) return;
    known->second = mock;
    mocks.used[mock].is_made_here = true;
  });
}

void on_use_mock(void* mock, const char* file, int line) {
  gmock_use_mock(mock, file, line);
  with_watched_mocks([&](WatchedMocks& mocks) {
    UsedMock& used = mocks.used[mock];
    if (used.line != 0) return;
    used.file = file;
    used.line = line;
  });
}

void on_allow_leak(void* mock) {
  // A program that uses nothing else of GoogleMock links none of it.
  if (gmock_allow_leak != nullptr) gmock_allow_leak(mock);
  with_watched_mocks([&](WatchedMocks& mocks) { mocks.used[mock].may_leak = true; });
}

void watch_mocks() { delete std::exchange(watched_mocks, new WatchedMocks()); }

void check_mocks() {
  for (const auto& [mock, used] : used_mocks()) {
    if (used.is_leaked()) {
      fail({.kind = FailureKind::exit,
            .message = "this mock is leaked, so its expectations are never checked\n"
                       "Destroy it, or pass it to testing::Mock::AllowLeak.",
            .file = used.file,
            .line = used.line});
    } else if (!used.is_made_here && !used.may_leak) {
      // It is from before the fork, and its owner never hears of what was expected here.
      gmock_verify(mock);
    }
  }
}

}  // namespace assay::detail
