// What the body of a test can ask of the test that it runs in.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <type_traits>

#include "assay/base/function_ref.hpp"
#include "assay/trial/position.hpp"

namespace assay {

namespace detail {
void note_later(std::function<std::string()> make, bool borrows_locals);
/// Whether any word of the object is an address on this thread's stack.
bool points_into_stack(const void* object, std::size_t size);
}  // namespace detail

/// Replaces the time limit of the running test, row or subtest, counted from its start. Zero
/// means none.
void set_timeout(std::chrono::milliseconds limit);

/// An absolute, empty folder, the same on each call in one run of a body, and removed after it.
std::filesystem::path temp_dir();

/// The source folder of the CMake project that declared the test.
std::filesystem::path package_dir();

/// The run's seed: ASSAY_SEED, or one that the run picked. A failing test that asked prints it.
std::uint64_t seed();

/// Text that is shown only if the test fails.
void note(std::string text);

/// As above, but `make` is called only at the first failure, so what it refers to must live to
/// the end of the body.
template <class F>
  requires std::is_invocable_r_v<std::string, F&>
void note(F make) {
  const bool borrows = !std::is_empty_v<F> && detail::points_into_stack(&make, sizeof make);
  detail::note_later([kept = std::make_shared<F>(std::move(make))] { return (*kept)(); }, borrows);
}

/// Runs `body` here and now, with its own name, verdict, folder and snapshots. A failure fails
/// the parent and stops no sibling. Returns false if it failed.
bool subtest(const std::string& name, detail::FunctionRef<void()> body,
             Position position = Position::here());

}  // namespace assay
