// What hooks that are not armed add to a call, and what a sweep costs.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <new>

#ifdef ASSAY_FAULT_HOOKS
#include "assay/faults.hpp"
#endif

namespace {

void allocate_and_free(std::size_t size) {
  void* memory = std::malloc(size);
  benchmark::DoNotOptimize(memory);
  std::free(memory);
}

void malloc_and_free(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) allocate_and_free(static_cast<std::size_t>(state.range(0)));
}
BENCHMARK(malloc_and_free)->Arg(32)->Arg(4096);

void new_and_delete(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) {
    auto* number = new long;
    benchmark::DoNotOptimize(number);
    delete number;
  }
}
BENCHMARK(new_and_delete);

void map_insert_and_erase(benchmark::State& state) {
  std::map<int, int> entries;
  for ([[maybe_unused]] auto _ : state) {
    auto entry = entries.emplace(1, 1).first;
    benchmark::DoNotOptimize(entry);
    entries.erase(entry);
  }
}
BENCHMARK(map_insert_and_erase);

void pread_one_byte(benchmark::State& state) {
  std::FILE* file = std::tmpfile();
  std::fputc('x', file);
  std::fflush(file);
  char byte = 0;
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(pread(fileno(file), &byte, 1, 0));
  std::fclose(file);
}
BENCHMARK(pread_one_byte);

#ifdef ASSAY_FAULT_HOOKS
void sweep_of_allocations(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) {
    assay::sweep_allocations([&] {
      for (std::int64_t i = 0; i < state.range(0); ++i) allocate_and_free(32);
    });
  }
}
BENCHMARK(sweep_of_allocations)->Arg(100)->Arg(1000)->UseRealTime()->Iterations(1);
#endif

}  // namespace
