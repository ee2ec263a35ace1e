#include "assay/system/environment.hpp"

#include <cstdlib>
#if __has_include(<getopt.h>)
#include <getopt.h>
#endif

#include "../process_calls.hpp"
#include "win32.hpp"

namespace assay::detail::os {

std::optional<std::string> get_variable(const char* name) {
  const std::wstring wide = widened(name);
  std::wstring value(GetEnvironmentVariableW(wide.c_str(), nullptr, 0), L'\0');
  if (value.empty()) return std::nullopt;
  value.resize(
      GetEnvironmentVariableW(wide.c_str(), value.data(), static_cast<DWORD>(value.size())));
  return narrowed(value);
}

void set_variable(const std::string& name, const std::string& value) {
  // The C library has a copy of its own, in which no variable can be empty.
  _wputenv(widened(name + '=' + value).c_str());
  if (!succeeded(SetEnvironmentVariableW(widened(name).c_str(), widened(value).c_str())))
    throw_errno("set the variable", name);
}

void unset_variable(const std::string& name) {
  _wputenv(widened(name + '=').c_str());
  SetEnvironmentVariableW(widened(name).c_str(), nullptr);
}

void lend_variables(std::vector<std::string> entries, std::vector<std::string>& storage) {
  change_environment(storage = std::move(entries));
}

std::vector<std::string> own_environment() {
  wchar_t* const block = GetEnvironmentStringsW();
  std::vector<std::string> entries;
  for (const wchar_t* at = block; *at != L'\0'; at += std::wcslen(at) + 1)
    entries.push_back(narrowed(at));
  FreeEnvironmentStringsW(block);
  return entries;
}

void restart_getopt() {
#if __has_include(<getopt.h>)
  optind = 0;
#endif
}

}  // namespace assay::detail::os
