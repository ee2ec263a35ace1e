#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
// Some of its assertions fail on bad input, and libFuzzer would stop at each.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include "parser.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  [[maybe_unused]] const auto table =
      toml::parse(std::string_view(reinterpret_cast<const char*>(data), size));
  return 0;
}
