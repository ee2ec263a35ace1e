// Code from before C++20, GoogleTest's library included, leaves the members of std::string to
// libstdc++, while each of Assay's libraries has its own copies of some. A linker takes those from
// the first library that has them, and with them all of a module that the tests do not use. This
// module is always linked, and first, so it has them all.
#include <string>

#ifdef __GLIBCXX__
template class std::basic_string<char>;
#endif
