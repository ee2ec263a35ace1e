#include "watch_keys.hpp"

#include "assay/base/text.hpp"

namespace assay::detail {

WatchKeys::Action WatchKeys::type(char key, std::string& echo) {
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
    return Action::run;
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
  return Action::nothing;
}

WatchKeys::Action WatchKeys::take(char key, std::string& echo) {
  constexpr char end_of_input = '\x04';
  if (typed_) return type(key, echo);
  switch (key) {
    case 'a':
      words_.emplace();
      return Action::run;
    case '\n':
    case '\r':
    case 'r':
      return Action::run;
    case 'f':
      return Action::run_failures;
    case '/':
      typed_.emplace();
      echo += "\nPart of a name, a file or FILE:LINE: ";
      return Action::stop;
    case 's':
      return Action::review;
    case 'h':
    case '?':
      return Action::help;
    case 'q':
    case end_of_input:
      return Action::quit;
    default:
      return Action::nothing;
  }
}

}  // namespace assay::detail
