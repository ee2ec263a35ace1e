#include "framework_code.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include "assay/system/stack_trace.hpp"
#include "assay/system/symbols.hpp"

namespace assay::detail {
namespace {

/// A `library` allocates for its caller: the standard library, the hooks, and this search.
enum class CodeOwner { framework, library, other };

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

CodeOwner owner_of_function(std::string_view name) {
  if (name == "malloc" || name == "calloc" || name == "realloc") return CodeOwner::library;
  if (!name.starts_with("_Z")) return CodeOwner::other;
  // What precedes the outermost namespace in a mangled name.
  name.remove_prefix(std::min(name.size(), name.find_first_not_of("_ZNKRO")));
  if (name.starts_with("7testing")) {
    // A test may itself be in the namespace `testing`.
    if (!name.starts_with("7testing8internal") && name.find("_Test8TestBody") != name.npos) {
      return CodeOwner::other;
    }
    // The code under test may be inlined into the matcher `Throws`.
    return name.find("ExceptionMatcher") == name.npos ? CodeOwner::framework : CodeOwner::other;
  }
  return starts_with_any(
             name, {"S", "9__gnu_cxx", "nw", "na", "5assay6detail6charge",
                    "5assay6detail23framework_is_allocating", "5assay6detail2os12walk_callers"})
             ? CodeOwner::library
             : CodeOwner::other;
}

class CodeMap {
 public:
  CodeMap() {
    os::for_each_own_function([&](std::string_view name, std::uintptr_t start, std::uintptr_t end) {
      const CodeOwner owner = owner_of_function(name);
      if (owner != CodeOwner::other && start < end) functions_.push_back({start, end, owner});
    });
    std::sort(functions_.begin(), functions_.end(),
              [](const Function& a, const Function& b) { return a.end < b.end; });
  }

  bool is_empty() const { return functions_.empty(); }

  CodeOwner owner_of(const os::CodePlace& place) const {
    if (const std::string_view path = place.object; !path.empty()) {
      const std::string_view name = path.substr(path.rfind('/') + 1);
      if (starts_with_any(name, {"libgtest", "libgmock"})) return CodeOwner::framework;
      return starts_with_any(name, {"libc.so", "libstdc++.so", "libc++", "libasan.so"})
                 ? CodeOwner::library
                 : CodeOwner::other;
    }
    const std::uintptr_t offset = place.offset;
    const auto found = std::ranges::upper_bound(functions_, offset, {}, &Function::end);
    return found != functions_.end() && found->start <= offset ? found->owner : CodeOwner::other;
  }

 private:
  struct Function {
    std::uintptr_t start;
    std::uintptr_t end;
    CodeOwner owner;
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
  if (nearest.object == nullptr || code_map().owner_of(nearest) == CodeOwner::other) return false;
  CodeOwner owner = CodeOwner::library;
  os::walk_callers([&](const os::CodePlace& place) {
    owner = code_map().owner_of(place);
    return owner == CodeOwner::library;
  });
  return owner == CodeOwner::framework;
}

std::size_t count_framework_frames() {
  std::size_t count = 0;
  os::walk_callers([&](const os::CodePlace& place) {
    if (code_map().owner_of(place) == CodeOwner::framework) ++count;
    return true;
  });
  return count;
}

}  // namespace assay::detail
