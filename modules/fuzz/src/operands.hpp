// One comparison, as a study follows it from case to case, and the edits that would make its
// operands equal if one of them came straight from the input.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "assay/fuzz/probe.hpp"
#include "rng.hpp"
#include "variable.hpp"

namespace assay::detail {

/// How far apart two operands are.
struct Reading {
  double gap = 0;                ///< The left less the right.
  std::uint64_t difference = 0;  ///< The same, modulo 2^64. Not for reals.
  std::uint64_t bits = 0;        ///< Those in which they differ.

  bool is_equal() const { return bits == 0; }
};

/// A Comparison that outlives its trace.
struct Operands : Comparison {
  explicit Operands(const Comparison& traced);

  std::string left_text;
  std::string right_text;
  std::size_t byte = 0;  ///< For texts: the first that differs, which stands for the whole.

  bool is_same(const Comparison& other) const {
    return other.site == site && other.occurrence == occurrence && other.kind == kind;
  }
  /// Of this comparison in the latest trace.
  Reading read(const Comparison& traced) const;
  Reading reading;
};

const Comparison* find_same(std::span<const Comparison> trace, const Operands& wanted);
bool has_equal_operands(const Comparison& traced);

struct Substitution {
  Variable variable;  ///< For a word, its `at` and `size` are what is replaced.
  std::uint64_t to = 0;
  std::optional<std::string> word = {};

  void apply(Sample& sample) const;
};

/// The likeliest first, and at most `most`. `variables` are those of `sample`.
std::vector<Substitution> substitutions_for(const Operands& operands, SampleView sample,
                                            std::span<const Variable> variables, Rng& rng,
                                            std::size_t most);

}  // namespace assay::detail
