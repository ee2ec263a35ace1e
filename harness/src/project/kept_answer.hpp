// What CMake or CTest has said, kept until something that they read for it has changed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "../jobs/pool.hpp"
#include "assay/system/folder.hpp"
#include "cache_file.hpp"
#include "input_states.hpp"

namespace assay::detail {

/// Runs the commands that make one answer, and notes what they read.
class Inquiry {
 public:
  Inquiry();

  /// For the commands' own files, which are no inputs.
  const std::string& folder() const { return folder_.path(); }
  /// Gives both streams. Throws BuildFailed, with `complaint` and those, unless it succeeds.
  std::string run(const os::Spawn& how, std::string_view complaint);

  std::vector<AnswerInputs> inputs;

 private:
  os::TemporaryFolder folder_;
  JobPool pool_;
};

bool are_all_unchanged(const std::vector<AnswerInputs>& inputs);

template <class T>
struct KeptAnswer {
  std::string key = {};
  std::vector<AnswerInputs> inputs = {};
  T answer = {};

  friend void fields(Archive& archive, KeptAnswer& kept) {
    archive.field("key", kept.key);
    archive.field("inputs", kept.inputs);
    archive.field("answer", kept.answer);
  }
};

/// `key` is all that `ask` goes by, besides what its commands read.
template <class T>
T kept_answer(const std::string& file, const std::string& key, FunctionRef<T(Inquiry&)> ask) {
  std::optional<KeptAnswer<T>> kept = read_cache<KeptAnswer<T>>(file);
  if (kept && kept->key == key && are_all_unchanged(kept->inputs)) return std::move(kept->answer);
  Inquiry inquiry;
  KeptAnswer<T> fresh{.key = key, .answer = ask(inquiry)};
  fresh.inputs = std::move(inquiry.inputs);
  write_cache(file, fresh);
  return std::move(fresh.answer);
}

}  // namespace assay::detail
