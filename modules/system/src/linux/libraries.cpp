#include "assay/system/libraries.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "elf_records.hpp"

namespace assay::detail::os {
namespace {

std::string name_at(const Descriptor& file, std::size_t offset) {
  std::string name;
  for (;;) {
    std::array<char, 256> part = {};
    read_bytes_at(file.get(), std::span(part).first(part.size() - 1), offset + name.size());
    name += part.data();
    if (std::strlen(part.data()) < part.size() - 1) return name;
  }
}

}  // namespace

std::string library_needs_of(const std::string& program) {
  const Descriptor file = open_file(program, Opening::read);
  const auto header = records_at<ElfW(Ehdr)>(file, 0);
  if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0) return {};
  const auto segments =
      records_at<ElfW(Phdr)>(file, header[0].e_phoff, header[0].e_phnum * sizeof(ElfW(Phdr)));
  const auto dynamic = std::ranges::find(segments, ElfW(Word){PT_DYNAMIC}, &ElfW(Phdr)::p_type);
  if (dynamic == segments.end()) return {};
  const auto entries = records_at<ElfW(Dyn)>(file, dynamic->p_offset, dynamic->p_filesz);
  const auto table = std::ranges::find(entries, DT_STRTAB, &ElfW(Dyn)::d_tag);
  if (table == entries.end()) return {};
  const auto holder = std::ranges::find_if(segments, [&](const ElfW(Phdr) & segment) {
    return segment.p_type == PT_LOAD && table->d_un.d_ptr - segment.p_vaddr < segment.p_filesz;
  });
  if (holder == segments.end()) return {};
  const std::size_t names = table->d_un.d_ptr - holder->p_vaddr + holder->p_offset;
  std::string needs;
  for (const ElfW(Dyn) & entry : entries) {
    if (entry.d_tag != DT_NEEDED && entry.d_tag != DT_RPATH && entry.d_tag != DT_RUNPATH) continue;
    needs.append(name_at(file, names + entry.d_un.d_val)).append("\n");
  }
  if (needs.find("ORIGIN") != std::string::npos) needs += parent_path(real_path(program));
  return needs;
}

std::set<std::string> libraries_loaded_by(const std::vector<std::string>& programs,
                                          const std::string& search_path) {
  if (programs.empty()) return {};
  static const Pattern part_of_libc(
      R"(/(ld-[^/]*|lib(c|m|mvec|dl|rt|pthread|resolv|util|anl))\.so\.\d+$)");
  Spawn ldd{.arguments = {"ldd"},
            .environment = {"LD_LIBRARY_PATH=" + search_path, "LD_PRELOAD"},
            .errors = Spawn::null};
  ldd.arguments.insert(ldd.arguments.end(), programs.begin(), programs.end());
  const std::string listing = run_capturing(ldd).output;

  std::set<std::string> libraries;
  for (const std::string_view line : lines(listing)) {
    // "\tname => /path (0x...)", or "\t/path (0x...)" for one that was linked by its path.
    const std::size_t start = line.find('/');
    const std::size_t end = line.rfind(" (0x");
    if (!line.starts_with('\t') || end == std::string_view::npos || start > end) continue;
    const std::string path = absolute_path(std::string(line.substr(start, end - start)), "/");
    if (!part_of_libc.matches(path)) libraries.insert(path);
  }
  return libraries;
}

}  // namespace assay::detail::os
