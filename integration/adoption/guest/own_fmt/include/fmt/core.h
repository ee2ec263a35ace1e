// Stands for another version of fmt: Assay cannot be compiled against it.
#pragma once

#include <string>

namespace fmt {
inline namespace v9 {

template <class Char>
class basic_string_view {};
template <class Context, class Char>
class basic_format_context {};
template <class Context>
class basic_format_args {};
class appender {};

// Has the symbol of the function that all of fmt 9's formatting goes through.
std::string vformat(basic_string_view<char>,
                    basic_format_args<basic_format_context<appender, char>>);

}  // namespace v9
}  // namespace fmt
