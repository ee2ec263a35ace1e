// Clang links AddressSanitizer's `new` into the executable, weak and first, where it would beat the
// hooks' weak one. In such a build <assay/faults/meter.hpp> names the symbol below, and so the
// linker takes this file too.
#define ASSAY_OPERATOR
#include "../../hooks/src/operators.hpp"

const char assay::detail::firm_operators = 0;
