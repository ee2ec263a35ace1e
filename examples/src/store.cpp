#include "pantry/store.hpp"

#include <fstream>
#include <stdexcept>

#include "pantry/words.hpp"

namespace pantry {

Store read(std::istream& in) {
  Store store;
  int number = 0;
  for (std::string line; std::getline(in, line);) {
    ++number;
    const std::optional<Words> words = split_words(line);
    if (words && words->empty()) continue;
    if (!words || words->size() != 2) {
      throw std::runtime_error("line " + std::to_string(number) + " is not a key and a value");
    }
    store[words->front()] = words->back();
  }
  if (!in.eof()) throw std::runtime_error("cannot read the store");
  return store;
}

void write(const Store& store, std::ostream& out) {
  for (const auto& [key, value] : store) out << join_words({key, value}) << '\n';
  if (!out.flush()) throw std::runtime_error("cannot write the store");
}

Store load(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) return {};
  std::ifstream in(file);
  return read(in);
}

void save(const Store& store, const std::filesystem::path& file) {
  const std::filesystem::path draft = file.string() + ".new";
  try {
    std::ofstream out(draft);
    write(store, out);
    std::filesystem::rename(draft, file);
  } catch (...) {
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    throw;
  }
}

}  // namespace pantry
