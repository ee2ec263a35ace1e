#pragma once

#include <stdexcept>

namespace assay {

/// The one exception that Assay throws. Its message says what happened, where, and what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace assay
