// Writes a case down as a Sample, while other Draws make it.
#pragma once

#include <vector>

#include "sample.hpp"

namespace assay::detail {

class Sampler final : public Draws {
 public:
  /// Borrows both. `sample` is whole once this has been destroyed.
  Sampler(Draws& inner, Sample& sample);
  ~Sampler() override;
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;

  std::uint64_t number(const Range& range) override;
  std::uint64_t sorted_key(const Range& range) override;
  std::uint64_t choice(DrawKind kind, std::uint64_t bound) override;
  std::uint64_t weighted(const double* weights, std::size_t count) override;
  std::uint64_t length(std::uint64_t least, std::uint64_t room, bool named) override;
  RealDraws real(const RealRange& range) override;
  Run run(DrawKind kind, std::uint64_t bound, std::size_t count) override;
  void open(SpanKind kind, Label label) override;
  void close() override;
  void show(std::string_view /*text*/) override {}
  void mark_body(bool begins) override { inner_.mark_body(begins); }

 private:
  void add_value(DrawKind kind, const Range& range, Cell cell);
  /// Makes the list at `at`, which ends the sample, a row if each item is one value of one range.
  bool fold_into_row(std::size_t at);

  Draws& inner_;
  Sample& sample_;
  std::vector<std::size_t> open_;
};

}  // namespace assay::detail
