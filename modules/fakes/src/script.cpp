#include "assay/fakes/script.hpp"

#include "assay/base/format.hpp"
#include "assay/base/own_work.hpp"
#include "assay/base/text.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"

namespace assay::detail {

void fail_unforeseen(Position position, const std::string& message) {
  const OwnWork exempt;
  fail({.kind = FailureKind::assertion,
        .message = message,
        .file = position.file,
        .line = position.line});
}

void fail_unused(Position position, const std::string& message) {
  const Scope* scope = Scope::current();
  if (scope == nullptr || !scope->skipped()) fail_unforeseen(position, message);
}

void check_script(FunctionRef<void()> check) noexcept {
  const OwnWork exempt;
  guard(check);
}

std::string show_bytes(std::string_view bytes) {
  constexpr std::size_t most = 200;
  constexpr std::string_view special = "\n\r\t\"\\";
  constexpr std::string_view letters = "nrt\"\\";
  std::string shown = "\"";
  for (const char byte : bytes.substr(0, most)) {
    if (const std::size_t at = special.find(byte); at != std::string_view::npos) {
      shown += {'\\', letters[at]};
    } else if (byte < ' ' || byte > '~') {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    } else {
      shown += byte;
    }
  }
  shown += '"';
  if (bytes.size() > most) shown += fmt::format("... ({})", counted(bytes.size(), "byte"));
  return shown;
}

void check_no_nul(std::string_view what, std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw error("{} {} has a NUL in it, which the system cannot pass on", what, show_bytes(text));
  }
}

}  // namespace assay::detail
