// The serving side of an Isolator. A fork is at its piece at once. A new process runs the test up
// to it, and afterwards on to its end, so that what it has set up is torn down. Before and after
// the piece it is "on an errand", and nothing that it reports counts.
#pragma once

#include <chrono>
#include <string>

#include "running.hpp"

namespace assay::detail {

/// The piece that this process is on its way to, if it is at `path`.
const Piece* piece_at(const std::string& path);
void serve_in_new_process(const Piece& piece, Isolator::Serve serve, std::size_t slate_size);
/// The last piece of the link's request. It runs only the exit handlers that the piece adds.
[[noreturn]] void serve_in_fork(Isolator::Serve serve, char* slate) noexcept;

/// For a new process to get as far as this one is, and from there to its end.
std::chrono::milliseconds time_for_errand();

}  // namespace assay::detail
