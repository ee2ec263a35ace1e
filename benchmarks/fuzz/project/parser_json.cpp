#include <nlohmann/json.hpp>

#include "parser.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto value = nlohmann::json::parse(data, data + size, nullptr, false, true);
  return value.is_discarded() ? 0 : static_cast<int>(value.dump().empty());
}
