#include <fmt/core.h>

std::string fmt::vformat(basic_string_view<char>,
                         basic_format_args<basic_format_context<appender, char>>) {
  return "the project's fmt";
}
