// The puzzle that $PUZZLE names, for libFuzzer. Numbers are plain bytes of its input, so that it
// can put the operands of comparisons there. It prints the processor time that it took, or ends at
// 10 s.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <tuple>

#include "puzzles.hpp"

namespace puzzles {
namespace {

struct Reader {
  const std::uint8_t* next;
  std::size_t left;

  /// The last parameter takes all that is left. Any other container starts with its length.
  template <class T>
  T read(bool is_last = false) {
    T value = {};
    if constexpr (std::is_arithmetic_v<T>) {
      const std::size_t size = std::min(left, sizeof value);
      std::memcpy(&value, skip(size), size);
    } else if constexpr (std::is_same_v<T, Text> || std::is_same_v<T, Bytes>) {
      const std::size_t wanted = is_last ? left : read<std::uint8_t>();
      const std::size_t size = std::min(left, wanted);
      const std::uint8_t* const first = skip(size);
      value.assign(first, first + size);
    } else if constexpr (std::is_same_v<T, Tree>) {
      value.tag = read<std::uint8_t>();
      for (int count = read<std::uint8_t>() % 4; count > 0; --count) {
        value.children.push_back(read<Tree>());
      }
    } else if constexpr (requires { value.second; }) {
      return T{read<std::remove_const_t<decltype(value.first)>>(), read<decltype(value.second)>()};
    } else {
      for (std::size_t count = is_last ? left : read<std::uint8_t>(); count > 0 && left > 0;
           --count) {
        value.insert(value.end(), read<typename T::value_type>());
      }
    }
    return value;
  }

  const std::uint8_t* skip(std::size_t size) {
    left -= size;
    return (next += size) - size;
  }
};

template <class... Parameters>
bool call(bool (*puzzle)(Parameters...), Reader reader) {
  std::size_t left = sizeof...(Parameters);
  return std::apply(puzzle, std::tuple<std::decay_t<Parameters>...>{
                                reader.read<std::decay_t<Parameters>>(--left == 0)...});
}

using Entry = bool (*)(Reader);

Entry entry_named(const std::string& wanted) {
#define FIND_PUZZLE(name, parameters, arguments) \
  if (wanted == #name) return [](Reader reader) { return call(name, reader); };
  PUZZLES(FIND_PUZZLE)
  std::abort();
}

Entry chosen = nullptr;

}  // namespace
}  // namespace puzzles

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  puzzles::chosen = puzzles::entry_named(std::getenv("PUZZLE"));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::clock_t start = std::clock();
  static std::uint16_t calls = 0;
  const auto seconds = [] { return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC; };
  if (puzzles::chosen({data, size})) {
    std::printf("%.4f\n", seconds());
    std::fflush(stdout);
    _exit(0);
  }
  if (++calls % 1024 == 0 && seconds() > 10) _exit(0);
  return 0;
}
