// The requests that the tool and the server both take: set KEY VALUE, get KEY, remove KEY and list.
#pragma once

#include <string>

#include "pantry/store.hpp"
#include "pantry/words.hpp"

namespace pantry {

struct Reply {
  bool ok = true;
  Words words;  ///< The answer, or the one reason why there is none.
  bool changed_store = false;
};

Reply execute(Store& store, const Words& request);

/// "ok" or "error", then the words.
std::string to_line(const Reply& reply);

}  // namespace pantry
