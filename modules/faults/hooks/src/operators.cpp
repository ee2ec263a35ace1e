// Weak, so that a program's own `new` and `delete` win. What those take from malloc is counted.
#define ASSAY_OPERATOR [[gnu::weak]]
#include "operators.hpp"
