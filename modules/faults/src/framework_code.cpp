#include "framework_code.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include "assay/system/stack_trace.hpp"
#include "assay/system/symbols.hpp"

namespace assay::detail {
namespace {

/// A `go_between` allocates for its caller: the standard library, the hooks, and this search.
enum class Author { framework, go_between, other };

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

Author author_of_function(std::string_view name) {
  if (name == "malloc" || name == "calloc" || name == "realloc") return Author::go_between;
  if (!name.starts_with("_Z")) return Author::other;
  // What precedes the outermost namespace in a mangled name.
  name.remove_prefix(std::min(name.size(), name.find_first_not_of("_ZNKRO")));
  if (name.starts_with("7testing")) {
    // A test may itself be in the namespace `testing`.
    if (!name.starts_with("7testing8internal") && name.find("_Test8TestBody") != name.npos) {
      return Author::other;
    }
    // The code under test may be inlined into the matcher `Throws`.
    return name.find("ExceptionMatcher") == name.npos ? Author::framework : Author::other;
  }
  return starts_with_any(
             name, {"S", "9__gnu_cxx", "nw", "na", "5assay6detail6charge",
                    "5assay6detail23framework_is_allocating", "5assay6detail2os12walk_callers"})
             ? Author::go_between
             : Author::other;
}

class CodeMap {
 public:
  CodeMap() {
    os::for_each_own_function([&](std::string_view name, std::uintptr_t start, std::uintptr_t end) {
      const Author author = author_of_function(name);
      if (author != Author::other && start < end) functions_.push_back({start, end, author});
    });
    std::sort(functions_.begin(), functions_.end(),
              [](const Function& a, const Function& b) { return a.end < b.end; });
  }

  bool is_empty() const { return functions_.empty(); }

  Author author_of(const os::CodePlace& place) const {
    if (const std::string_view path = place.object; !path.empty()) {
      const std::string_view library = path.substr(path.rfind('/') + 1);
      if (starts_with_any(library, {"libgtest", "libgmock"})) return Author::framework;
      return starts_with_any(library, {"libc.so", "libstdc++.so", "libc++", "libasan.so"})
                 ? Author::go_between
                 : Author::other;
    }
    const std::uintptr_t offset = place.offset;
    const auto found = std::ranges::upper_bound(functions_, offset, {}, &Function::end);
    return found != functions_.end() && found->start <= offset ? found->author : Author::other;
  }

 private:
  struct Function {
    std::uintptr_t start;
    std::uintptr_t end;
    Author author;
  };
  std::vector<Function> functions_;
};

/// Never destroyed, since a budget may be armed until the process ends.
const CodeMap& code_map() {
  static const auto* const map = new CodeMap();
  return *map;
}

}  // namespace

void locate_framework_code() { code_map(); }

bool knows_framework_code() { return !code_map().is_empty(); }

bool framework_is_allocating(const void* caller) {
  // An action that goes on after a refusal asks often, and unwinding is slow.
  const os::CodePlace nearest = os::place_of_call(caller);
  if (nearest.object == nullptr || code_map().author_of(nearest) == Author::other) return false;
  Author author = Author::go_between;
  os::walk_callers([&](const os::CodePlace& place) {
    author = code_map().author_of(place);
    return author == Author::go_between;
  });
  return author == Author::framework;
}

std::size_t count_framework_frames() {
  std::size_t count = 0;
  os::walk_callers([&](const os::CodePlace& place) {
    if (code_map().author_of(place) == Author::framework) ++count;
    return true;
  });
  return count;
}

}  // namespace assay::detail
