#include "trace.hpp"

#include "assay/base/text.hpp"

namespace assay::detail {

Trace script_of(const std::vector<std::uint64_t>& draws) {
  Trace script;
  for (const std::uint64_t draw : draws) script.push_back({.value = draw});
  return script;
}

std::vector<std::uint64_t> draws_in(const Trace& trace) {
  std::vector<std::uint64_t> draws;
  for (const TraceToken& token : trace) {
    if (token.is_draw()) draws.push_back(token.value);
  }
  return draws;
}

Trace ReplayLog::trace() const {
  Trace whole(tokens.data(), tokens.data() + size);
  std::size_t open = 0;
  for (const TraceToken& token : whole) {
    if (token.role == TraceToken::Role::open) ++open;
    if (token.role == TraceToken::Role::close) --open;
  }
  whole.resize(size + open, {.role = TraceToken::Role::close});
  return whole;
}

std::vector<std::string> ReplayLog::every_other(std::size_t first) const {
  const auto parts = split({text.data(), text_size}, '\0');
  std::vector<std::string> found;
  for (std::size_t at = first; at + 1 < parts.size(); at += 2) found.emplace_back(parts[at]);
  return found;
}

}  // namespace assay::detail
