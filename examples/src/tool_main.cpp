// pantry FILE REQUEST...: one request against the store in FILE.
#include <iostream>

#include "pantry/protocol.hpp"

int main(int argc, char** argv) {
  const pantry::Words arguments(argv + 1, argv + argc);
  if (arguments.size() < 2) {
    const bool asked = arguments == pantry::Words{"--help"};
    (asked ? std::cout : std::cerr)
        << "usage: pantry FILE (set KEY VALUE | get KEY | remove KEY | list)\n";
    return asked ? 0 : 2;
  }
  const std::string& file = arguments[0];
  try {
    pantry::Store store = pantry::load(file);
    const pantry::Reply reply = pantry::execute(store, {arguments.begin() + 1, arguments.end()});
    if (!reply.ok) {
      std::cerr << "pantry: " << reply.words.front() << '\n';
      return 1;
    }
    if (reply.changed_store) pantry::save(store, file);
    for (const std::string& word : reply.words) std::cout << word << '\n';
  } catch (const std::exception& problem) {
    std::cerr << "pantry: " << file << ": " << problem.what() << '\n';
    return 1;
  }
}
