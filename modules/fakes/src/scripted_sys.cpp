#include "assay/fakes/in_memory.hpp"

#include "assay/base/format.hpp"
#include "assay/fakes/script.hpp"

namespace assay {
namespace {

template <class T>
T give_answer(const char* question, const std::optional<T>& answer, std::atomic<bool>& asked,
              Position position) {
  asked = true;
  if (answer) return *answer;
  const std::string message = fmt::format(
      "ScriptedSys did not foresee a call of {0}(): give it an answer for .{0}", question);
  detail::fail_unforeseen(position, message);
  throw Error(message);
}

}  // namespace

ScriptedSys::ScriptedSys(Answers answers, Position position)
    : answers_(std::move(answers)), position_(position) {
  if (answers_.host_name == "" || answers_.user == "" || answers_.cpu_count.value_or(1) < 1) {
    throw Error("ScriptedSys: a name may not be empty, and cpu_count is at least 1");
  }
}

ScriptedSys::~ScriptedSys() {
  detail::check_script([this] { check_all_asked(); });
}

void ScriptedSys::check_all_asked() const {
  const auto check = [this](const char* question, bool scripted, bool asked) {
    if (!scripted || asked) return;
    detail::fail_unused(
        position_, fmt::format("ScriptedSys has an unused answer: nothing called {}()", question));
  };
  check("host_name", answers_.host_name.has_value(), asked_host_name_);
  check("cpu_count", answers_.cpu_count.has_value(), asked_cpu_count_);
  check("user", answers_.user.has_value(), asked_user_);
}

std::string ScriptedSys::host_name() {
  return give_answer("host_name", answers_.host_name, asked_host_name_, position_);
}

int ScriptedSys::cpu_count() {
  return give_answer("cpu_count", answers_.cpu_count, asked_cpu_count_, position_);
}

std::string ScriptedSys::user() {
  return give_answer("user", answers_.user, asked_user_, position_);
}

}  // namespace assay
