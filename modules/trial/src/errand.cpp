#include "errand.hpp"

#include <cstdio>
#include <cstdlib>

#include "assay/base/own_work.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/output.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/native_path.hpp"
#include "assay/system/shared_memory.hpp"
#include "assay/trial/context.hpp"
#include "parts.hpp"
#include "sanitizers.hpp"

namespace assay::detail {
namespace {

/// Whether what fails once the piece is done can still be the piece's doing.
bool blames_piece = false;
bool has_left_framework = false;

/// Runs the piece as if it were all of a test.
void serve_piece(const Piece& piece, Isolator::Serve serve, char* slate) {
  Running& state = running();
  const EnteredPart entered = EnteredPart::unnamed(piece.path);
  OutcomeBuilder* const capturing = std::exchange(state.capturing, nullptr);
  state.tells_supervisor = true;
  state.is_slate_taken = slate != nullptr;
  state.errand = Errand::none;
  state.case_deadline.reset();
  state.limits.emplace(Clock::now(), std::chrono::milliseconds(piece.limit_ms));
  take_reports_of_process();  // They were made on the way here.
  emit(Event::started);
  emit(Event::limit, std::to_string(piece.limit_ms));
  {
    const OwnWork::Pause tests_work;
    serve(piece.input, slate);
  }
  for (const Failure& report : take_reports_of_process()) emit(Event::failure, to_binary(report));
  os::flush_streams();
  emit(Event::ended);
  state.capturing = capturing;
}

[[noreturn]] void leave_piece(bool leaked) {
  os::flush_streams();
  os::write_coverage();
  os::exit_now(leaked ? EXIT_FAILURE : EXIT_SUCCESS);
}

}  // namespace

bool is_on_errand() { return running().errand != Errand::none; }
bool has_done_errand() { return running().errand == Errand::done; }

const Piece* piece_at(const std::string& path) {
  const Running& state = running();
  const bool is_there = state.errand == Errand::on_the_way &&
                        state.pieces_entered < state.pieces.size() &&
                        state.pieces[state.pieces_entered].path == path;
  return is_there ? &state.pieces[state.pieces_entered] : nullptr;
}

void serve_in_new_process(const Piece& piece, Isolator::Serve serve, std::size_t slate_size) {
  const OwnWork exempt;
  Link* const link = Link::current();
  if (++running().pieces_entered < running().pieces.size() || link == nullptr) {
    // It leads to another piece, or to a death test.
    const os::SharedMemory slate(slate_size + 1);
    const EnteredPart entered = EnteredPart::unnamed(piece.path);
    const OwnWork::Pause tests_work;
    serve(piece.input, slate.data());
  } else {
    if (!piece.temp_dir.empty()) {
      // The test's code holds the path of its own folder.
      const std::string own = os::to_text(TestRunner().temp_dir());
      os::rename_entry(own, own + ".replaced");
      os::make_symlink(piece.temp_dir, own);
    }
    mark_output(OutputMark::forget, link->request().marked_output);
    serve_piece(piece, serve, slate_size > 0 ? link->journal().slate() : nullptr);
    if (piece.checks_exit && os::has_leaks()) {
      emit(Event::finished);
      leave_piece(true);
    }
    blames_piece = piece.checks_exit;
  }
  running().errand = Errand::done;
}

void serve_in_fork(Isolator::Serve serve, char* slate) noexcept {
  Running& state = running();
  state.pieces = Link::current()->request().pieces;
  state.pieces_entered = state.pieces.size();
  const Piece piece = state.pieces.back();
  Framework* const framework = piece.checks_exit ? state.framework : nullptr;
  if (framework != nullptr) framework->has_used_mocks();
  // Handlers run last first, so this one keeps the program's earlier ones from running.
  static bool has_returned = false;
  std::atexit([] {
    if (!has_returned) return;
    os::flush_streams();
    leave_piece(os::has_leaks());
  });
  serve_piece(piece, serve, slate);
  state.capturing = nullptr;
  if (framework != nullptr && framework->has_used_mocks()) emit(Event::slow, "mocks");
  emit(Event::finished);
  if (!piece.checks_exit) leave_piece(false);
  has_returned = true;
  // In a fork of the bare binary, nothing else would hear of a failure in a static's destructor.
  const std::shared_ptr<void> intercepted = framework != nullptr ? framework->intercept() : nullptr;
  std::exit(EXIT_SUCCESS);
}

void on_failure_in_errand(const Failure& failure, Origin origin) {
  Running& state = running();
  if (origin == Origin::fatal_check && state.capturing == nullptr) {
    // The test has left its usual course, as when its set-up finds a port taken.
    if (state.errand == Errand::on_the_way && Scope::current() != nullptr &&
        Scope::current()->kind() == Scope::Kind::test) {
      state.errand = Errand::lost;
    }
    blames_piece = false;
  }
  if (blames_piece && (origin == Origin::mock_destructor || has_left_framework)) {
    Link::current()->write(Event::failure, to_binary(failure));
  }
}

void end_run(bool has_failed) {
  std::fflush(stdout);
  has_left_framework = true;
  // After a piece, the status of a run that failed around it says nothing of the piece.
  if (!is_on_errand() || !has_failed) Link::current()->write(Event::finished);
}

std::chrono::milliseconds time_for_errand() {
  static const Clock::time_point first_call = Clock::now();
  const Link* const link = Link::current();
  const auto so_far = Clock::now() - (link != nullptr ? link->requested_at() : first_call);
  constexpr std::chrono::seconds least{10};
  return scaled(least) + 4 * std::chrono::ceil<std::chrono::milliseconds>(so_far);
}

}  // namespace assay::detail
