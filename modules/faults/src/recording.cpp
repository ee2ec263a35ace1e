#include "recording.hpp"

namespace assay::detail {
namespace {

template <class Enum>
void kind_field(Archive& archive, Enum& kind) {
  auto number = static_cast<int>(kind);
  archive.field("kind", number);
  kind = static_cast<Enum>(number);
}

}  // namespace

void fields(Archive& archive, Inode& inode) {
  kind_field(archive, inode.kind);
  archive.field("mode", inode.mode);
  archive.field("bytes", inode.bytes);
  archive.field("names", inode.names);
}

void fields(Archive& archive, NameChange& change) {
  archive.field("folder", change.folder);
  archive.field("name", change.name);
  archive.field("before", change.before);
  archive.field("after", change.after);
}

void fields(Archive& archive, RecordedCall& call) {
  kind_field(archive, call.kind);
  archive.field("inode", call.inode);
  archive.field("at", call.at);
  archive.field("bytes", call.bytes);
  archive.field("changes", call.changes);
  archive.field("function", call.function);
  archive.field("effect", call.effect);
  archive.field("trace", call.trace);
}

void fields(Archive& archive, Recording& recording) {
  archive.field("inodes", recording.inodes);
  archive.field("calls", recording.calls);
}

}  // namespace assay::detail
