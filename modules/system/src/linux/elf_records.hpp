// Reading the tables of an ELF file.
#pragma once

#include <link.h>

#include <cstddef>
#include <vector>

#include "../file_calls.hpp"

namespace assay::detail::os {

/// The records in that many `bytes`. None unless the file has them all.
template <class Record>
std::vector<Record> records_at(const Descriptor& file, std::size_t offset,
                               std::size_t bytes = sizeof(Record)) {
  if (bytes > static_cast<std::size_t>(status_of(file.get()).value_or(EntryStatus()).size))
    return {};
  std::vector<Record> records(bytes / sizeof(Record));
  const std::span room(reinterpret_cast<char*>(records.data()), records.size() * sizeof(Record));
  if (read_bytes_at(file.get(), room, offset) != std::ssize(room)) records.clear();
  return records;
}

}  // namespace assay::detail::os
