#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include "../stack_calls.hpp"

namespace assay::detail::os {

namespace {

int find_object(dl_phdr_info* object, std::size_t /*size*/, void* data) {
  auto& place = *static_cast<CodePlace*>(data);
  const std::uintptr_t offset = place.offset - object->dlpi_addr;
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz) {
      place = {offset, object->dlpi_name};
      return 1;
    }
  }
  return 0;
}

}  // namespace

CodePlace named_place_of(std::uintptr_t address, std::span<char> name) {
  CodePlace place{address};
  if (dl_iterate_phdr(find_object, &place) == 0) return place;
  // musl names the executable by this link, which would be another process's own.
  constexpr std::string_view own = "/proc/self/exe";
  if (*place.object != '\0' && place.object != own) return place;
  if (name[0] == '\0' && readlink(own.data(), name.data(), name.size() - 1) < 0) name[0] = '?';
  return {place.offset, name.data()};
}

CodePlace place_of_call(const void* address) {
  CodePlace place{reinterpret_cast<std::uintptr_t>(address) - 1};
  dl_iterate_phdr(find_object, &place);
  return place;
}

void walk_callers(FunctionRef<bool(const CodePlace&)> goes_on) {
  const auto visit = [](_Unwind_Context* context, void* data) {
    CodePlace place{_Unwind_GetIP(context) - 1};
    const bool stops = dl_iterate_phdr(find_object, &place) != 0 &&
                       !(*static_cast<decltype(goes_on)*>(data))(place);
    return stops ? _URC_END_OF_STACK : _URC_NO_REASON;
  };
  _Unwind_Backtrace(visit, &goes_on);
}

}  // namespace assay::detail::os
