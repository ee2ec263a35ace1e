#include "assay/supervisor/link.hpp"

#include <array>
#include <charconv>

#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/supervisor/stack.hpp"
#include "assay/system/affinity.hpp"
#include "assay/system/files.hpp"
#include "assay/system/inheritance.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/replaced_stream.hpp"
#include "assay/system/signals.hpp"
#include "assay/system/stack_trace.hpp"

namespace assay::detail {
namespace {

// Never destroyed: a static's destructor may still crash, and must be heard.
Link* the_link = nullptr;
void (*last_action)() = nullptr;

std::unique_ptr<Journal> inherited_journal() {
  const auto path = os::get_variable(journal_variable);
  os::Descriptor memory = path ? os::MemoryFile::open(*path) : os::Descriptor();
  return memory ? std::make_unique<Journal>(std::move(memory)) : nullptr;
}

/// Null unless this is the test's own process, and its test has yet to start. A test that replaces
/// itself midway has not passed, whatever the new program does.
std::unique_ptr<Journal> journal_from_before_exec() {
  auto journal = inherited_journal();
  if (!journal || journal->writer() != os::process_id()) return nullptr;
  bool has_started = false;
  journal->read([&](Event event, auto&&...) { has_started |= event == Event::started; }, true);
  return has_started ? nullptr : std::move(journal);
}

}  // namespace

Link* Link::current() { return the_link; }

void Link::attach_if_supervised() {
  const auto variable = os::get_variable(link_variable);
  if (!variable) {
    if (auto journal = journal_from_before_exec()) attach(std::move(journal));
    return;
  }
  os::unset_variable(link_variable);
  os::end_with_parent();
  const auto words = split(*variable, ' ');
  const auto inherited = [&](std::size_t i) {
    return os::Descriptor(static_cast<int>(parse_unsigned(words[i]).value_or(-1)));
  };
  auto journal =
      parse_unsigned(words[0]) ? std::make_unique<Journal>(inherited(0)) : inherited_journal();
  if (!journal) return;
  if (journal->is_from_other_system()) {
    // The supervisor can neither tell this process's children nor spell its folders.
    os::adopt_orphans();
    os::change_environment(
        temporary_variables(os::real_path(os::get_variable("TEST_TMPDIR").value_or("."))));
  }
  attach(std::move(journal));
  if (words.size() > 1) the_link->channel_ = os::Channel(inherited(1));
}

void Link::attach(std::unique_ptr<Journal> journal) {
  if (the_link == nullptr) the_link = new Link();
  journal->memory().close_descriptor();
  the_link->journal_ = std::move(journal);
  the_link->journal_->set_writer(os::process_id());
  the_link->request_ = the_link->journal_->request(the_link->requested_at_);
  os::on_fatal_signal(on_death);
}

std::optional<Request> Link::inherited_request() {
  const auto journal = inherited_journal();
  Clock::time_point written;
  return journal ? std::optional(journal->request(written)) : std::nullopt;
}

bool Link::is_the_tests_process() const { return journal_->writer() == os::process_id(); }

void Link::write(Event event, std::string_view payload) {
  if (event == Event::failure || is_the_tests_process()) journal_->write(event, payload);
}

void Link::decline_warm_parent(const std::string& obstacle) {
  write(Event::not_warm, obstacle);
  channel_.close();
}

void Link::become_warm_parent(FunctionRef<void()> prepare) {
  // A fork pays a fault for each page that it touches, of code too, so all that can be done for it
  // is done here.
  os::adopt_orphans();
  os::make_forks_cheap();
  os::Pinning pinning;
  pinning.pin(request_.processor);
  while (true) {
    if (prepare) prepare();
    auto test = os::fork_child(os::Fork::new_start);
    if (!test) break;
    os::reap_orphans_until_end_of(test->id());
    const WarmReply reply{test->wait(), os::has_children()};
    if (!channel_.send({reinterpret_cast<const char*>(&reply), sizeof reply}) ||
        !channel_.receive()) {
      os::exit_now(0);
    }
    request_ = journal_->request(requested_at_);
    os::lend_variables(request_.environment(), variables_);
    // The folder may have been made anew since the last test.
    os::change_folder(request_.folder);
  }
  journal_->set_writer(os::process_id());
  channel_.close();
  os::start_own_group();
  pinning.release();
}

void Link::before_death(void (*action)()) { last_action = action; }

void Link::take_over_from(int original) {
  if (journal_->writer() == original) journal_->set_writer(os::process_id());
}

void Link::on_death(int signal) {
  if (!the_link->is_the_tests_process()) return;
  const OwnWork exempt;
  std::array<char, std::size_t{16} << 10> words;
  char* const last = words.data() + words.size();
  const auto add_line = [&](char* at, std::string_view start, int number) {
    at = std::to_chars(at + start.copy(at, start.size()), last - 1, number).ptr;
    *at = '\n';
    return at + 1;
  };
  char* const start = add_line(words.data(), "", signal);
  const auto send = [&](std::string_view trace) {
    the_link->write(Event::last_words, {words.data(), trace.data() + trace.size()});
  };
  send(os::take_stack_trace({start, last}));
  if (auto* action = std::exchange(last_action, nullptr)) action();
  if (signal == os::stop_signal()) {
    os::visit_other_threads([&](int id, const os::CodeAddresses& stack) {
      send(os::write_stack_trace(stack, {add_line(start, thread_heading, id), last}));
    });
  }
  os::CapturedOutput::spill_all();
  // What the test printed last may still be in a buffer. This is not safe in a signal handler, but
  // the trace is out, and the supervisor does not wait long.
  if (signal != 0) os::flush_streams();
}

}  // namespace assay::detail
