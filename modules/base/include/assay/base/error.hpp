// Callers never choose by the kind of an error, so there is one type, and the message is all of it.
#pragma once

#include <stdexcept>

namespace assay {

/// The one exception that Assay throws. Its message says what happened, where, and what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace assay
