#include "watch_keys.hpp"

#include "assay/base/text.hpp"

namespace assay::detail {

WatchKeys::Wish WatchKeys::type(char key, std::string& echo) {
  constexpr char escape = '\x1b';
  constexpr char erase = '\x7f';
  std::string& text = *typed_;
  if (key == '\n' || key == '\r' || key == escape) {
    if (key != escape) {
      words_.emplace();
      for (const std::string_view word : split(text, ' ')) {
        if (!word.empty()) words_->emplace_back(word);
      }
    }
    typed_.reset();
    echo += '\n';
    return Wish::run;
  }
  if ((key == erase || key == '\b') && !text.empty()) {
    while (text.size() > 1 && (static_cast<unsigned char>(text.back()) & 0xC0U) == 0x80)
      text.pop_back();
    text.pop_back();
    echo += "\b \b";
  } else if (static_cast<unsigned char>(key) >= ' ' && key != erase) {
    text += key;
    echo += key;
  }
  return Wish::nothing;
}

WatchKeys::Wish WatchKeys::take(char key, std::string& echo) {
  constexpr char end_of_input = '\x04';
  if (typed_) return type(key, echo);
  switch (key) {
    case 'a':
      words_.emplace();
      return Wish::run;
    case '\n':
    case '\r':
    case 'r':
      return Wish::run;
    case 'f':
      return Wish::run_failures;
    case '/':
      typed_.emplace();
      echo += "\nPart of a name, a file or FILE:LINE: ";
      return Wish::stop;
    case 's':
      return Wish::review;
    case 'h':
    case '?':
      return Wish::help;
    case 'q':
    case end_of_input:
      return Wish::quit;
    default:
      return Wish::nothing;
  }
}

}  // namespace assay::detail
