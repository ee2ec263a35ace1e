// The fork sends an empty message when it wants to go on. The parent answers with the outcome, and
// its end of the channel is closed when it has given way.
#include "heir.hpp"

#include <tuple>

#include "assay/outcome/archive.hpp"
#include "assay/system/process_tree.hpp"
#include "running.hpp"
#include "time_limit.hpp"
#include "understudy.hpp"

namespace assay::detail {

class Heir::Candidate final : public RunningTest {
 public:
  Candidate(ChildTest& child, os::Channel& channel) : child_(child), channel_(channel) {}

  int descriptor() override { return channel_ ? channel_.descriptor() : child_.descriptor(); }
  std::optional<os::ExitStatus> poll(bool has_news) override {
    if (has_news && channel_) {
      wants_to_go_on = channel_.receive().has_value();
      if (wants_to_go_on) return os::ExitStatus();
      channel_.close();
    }
    return child_.poll(has_news);
  }
  os::ExitStatus kill() override { return child_.kill(); }

  bool wants_to_go_on = false;

 private:
  ChildTest& child_;
  os::Channel& channel_;
};

Heir::Heir() : parent_(os::process_id()) {
  std::tie(parents_end_, forks_end_) = os::Channel::make_pair();
}

void Heir::set_aside(const os::Descriptor& output) {
  parents_end_.close();
  output_.emplace(os::standard_output, output);
  errors_.emplace(os::standard_errors, output);
  link_ = Link::replace(nullptr);
  fatal_handler_ = os::on_fatal_signal(nullptr);
  capturing_ = running().capturing;
  limits_ = running().limits;
}

std::optional<Outcome> Heir::go_on() {
  os::flush_streams();
  output_.reset();
  errors_.reset();
  os::Succession::stand_ready();
  const auto answer = forks_end_.send({}) ? forks_end_.receive() : std::nullopt;
  if (!answer) return std::nullopt;
  auto outcome = from_binary<Outcome>(*answer);
  forks_end_.receive();
  succession_.take_over();

  os::on_fatal_signal(fatal_handler_);
  delete Link::replace(link_);
  running().capturing = capturing_;
  running().limits = limits_;
  take_over_reporting_from(parent_);
  watch_for_hang();
  return outcome;
}

Ending Heir::watch(ChildTest& child, const Watch& watched) {
  forks_end_.close();
  Candidate candidate(child, parents_end_);
  Ending ending = detail::watch(candidate, watched);
  goes_on_ = candidate.wants_to_go_on && !ending.stopped_for;
  return ending;
}

void Heir::give_way(const ChildTest& child, const Outcome& outcome, OutputPipe& output) {
  if (!goes_on_) return;
  // Should the fork have died just now, the program ends with its status.
  parents_end_.send(to_binary(outcome));
  succession_.give_way(child.id(), std::move(output.pipe()));
}

}  // namespace assay::detail
