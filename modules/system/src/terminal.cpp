#include "assay/system/terminal.hpp"

#include "assay/system/environment.hpp"

namespace assay::detail::os {

bool shows_colour(int descriptor) {
  return is_terminal(descriptor) && get_variable("NO_COLOR").value_or("").empty();
}

}  // namespace assay::detail::os
