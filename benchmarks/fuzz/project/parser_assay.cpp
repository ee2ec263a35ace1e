#include <assay/property.hpp>

#include "parser.hpp"

TEST_PROPERTY(Parser, TakesAnyBytes, (const std::vector<std::uint8_t>& bytes), .shrinks = 0) {
  LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
}
