#include "parts.hpp"

#include <algorithm>

#include "assay/base/own_work.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/outcome_builder.hpp"
#include "assay/supervisor/output.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/shared_memory.hpp"

namespace assay::detail {
namespace {

/// While one lives, `builder` gets the events, and the supervisor only what it needs of them.
class Capturing {
 public:
  explicit Capturing(OutcomeBuilder& builder) {
    const std::scoped_lock lock(running().mutex);
    const Scope* scope = Scope::current();
    outer_ = std::exchange(running().capturing, &builder);
    told_supervisor_ = running().tells_supervisor;
    if (scope != nullptr && scope->is_in_case()) running().tells_supervisor = false;
  }
  ~Capturing() {
    const std::scoped_lock lock(running().mutex);
    running().capturing = outer_;
    running().tells_supervisor = told_supervisor_;
  }
  Capturing(const Capturing&) = delete;
  Capturing& operator=(const Capturing&) = delete;

 private:
  OutcomeBuilder* outer_;
  bool told_supervisor_;
};

}  // namespace

EnteredPart::EnteredPart(PartPath inner, bool counts_apart)
    : outer_(std::exchange(running().where, std::move(inner))), counts_apart_(counts_apart) {}

EnteredPart::~EnteredPart() {
  // Each generated case may have a subtest of one name, so the count goes on through those.
  if (!counts_apart_) outer_.unnamed_so_far = running().where.unnamed_so_far;
  running().where = std::move(outer_);
}

EnteredPart EnteredPart::level(const std::string& name) {
  PartPath inner = running().where;
  if (!inner.levels.empty()) inner.levels.erase(inner.levels.begin());
  if (!name.empty()) {
    inner.path += "/" + name;
    ++inner.subtest_depth;
  }
  return {std::move(inner), false};
}

EnteredPart EnteredPart::unnamed(const std::string& path) {
  return {{path, 0, running().where.subtest_depth, running().where.levels}, true};
}

std::string EnteredPart::next_unnamed_path() {
  PartPath& where = running().where;
  return where.path + "//" + std::to_string(where.unnamed_so_far++);
}

const std::vector<EndedPart>& ended_parts() {
  return Link::current() != nullptr ? Link::current()->request().ended : running().inherited_ends;
}

const EndedPart* recall_part() {
  const auto found = std::ranges::find(ended_parts(), running().where.path, &EndedPart::path);
  if (found == ended_parts().end()) return nullptr;
  emit(Event::recalled, to_binary(EndedPart{found->path, found->outcome}));
  return &*found;
}

Place current_place(const std::string& name) {
  const Scope* scope = Scope::current();
  return {name.empty() && scope != nullptr ? scope->name() : name,
          locate_source(running().test.file), running().test.line};
}

Outcome unfinished_outcome(const Place& place) {
  return {.name = place.name, .file = place.file, .line = place.line};
}

bool run_scope(Scope::Kind kind, std::string name, std::size_t row, FunctionRef<void()> body) {
  std::optional<OwnWork> exempt(std::in_place);
  Framework* const framework = running().framework;
  const std::shared_ptr<void> intercepted = framework != nullptr ? framework->intercept() : nullptr;
  Scope scope(kind, std::move(name), row);
  exempt.reset();
  guard(body);
  fail_for_forks();
  scope.end();
  fail_for_sanitizer_reports();
  return !scope.failed();
}

Outcome collect(const Place& place, FunctionRef<void()> body) {
  std::optional<OwnWork> exempt(std::in_place);
  if (has_done_errand()) return {.name = place.name, .status = Status::passed};
  if (!running().limits) running().limits.emplace(Clock::now(), std::chrono::milliseconds());
  fail_for_sanitizer_reports();
  listen_to_forks();
  watch_for_end();
  OutcomeBuilder builder(unfinished_outcome(place), Clock::now(), {});
  const Capturing capturing(builder);
  if (Link::current() != nullptr)
    tell_supervisor(Event::enter, to_binary(PartStart{place, running().where.path, true}));
  const EndedPart* const ended = recall_part();
  if (ended == nullptr) {
    const LimitLevel own_limit;
    builder.write(Event::started);
    exempt.reset();
    body();
    exempt.emplace();
    builder.write(Event::ended);
  }
  tell_supervisor(Event::leave);
  running().recalled = ended;
  return ended != nullptr ? ended->outcome : builder.finish(*builder.ended).outcome;
}

Outcome capture(FunctionRef<void()> body) {
  std::optional<OwnWork> exempt(std::in_place);
  join_running_test();
  const EnteredPart entered = EnteredPart::unnamed(EnteredPart::next_unnamed_path());
  const Place place = current_place({});
  exempt.reset();
  return collect(place, [&] { run_scope(Scope::Kind::apart, {}, 0, body); });
}

Slate::Slate(std::size_t size) {
  const OwnWork exempt;
  Link* const link = Link::current();
  if (link != nullptr && !running().is_slate_taken && link->is_the_tests_process()) {
    data_ = link->journal().slate();
  }
  if (data_ != nullptr) {
    running().is_slate_taken = true;
    return;
  }
  // Touching new memory would be most of the cost of a small property, so one is kept.
  static auto* const kept = new std::shared_ptr<os::SharedMemory>();
  static int kept_by = 0;
  const bool is_inherited = std::exchange(kept_by, os::process_id()) != os::process_id();
  if (is_inherited || kept->use_count() != 1 || (*kept)->size() < size) {
    *kept = std::make_shared<os::SharedMemory>(size);
  }
  own_ = *kept;
  data_ = (*kept)->data();
}

Slate::~Slate() {
  if (!own_) running().is_slate_taken = false;
}

bool Slate::recall(std::size_t size) const {
  const EndedPart* const part = running().recalled;
  if (part == nullptr) return false;
  std::fill(data_ + part->slate.copy(data_, size), data_ + size, '\0');
  return true;
}

HeldOutput::HeldOutput() {
  const Link* const link = Link::current();
  const Scope* const scope = Scope::current();
  if (link == nullptr || !running().tells_supervisor || (scope != nullptr && scope->is_in_case()))
    return;
  pipe_ = link->request().marked_output;
  mark_output(OutputMark::hold, pipe_);
}

HeldOutput::~HeldOutput() { mark_output(OutputMark::release, pipe_); }

void HeldOutput::drop() { mark_output(OutputMark::drop, std::exchange(pipe_, 0)); }

}  // namespace assay::detail
