// A Printer keeps one string, in which four control bytes mark the structure. That costs no more
// than the text itself, and makes sorting items a matter of sorting substrings.
#include <algorithm>
#include <utility>
#include <vector>

#include "assay/base/format.hpp"
#include "assay/snapshot/print.hpp"

namespace assay {
namespace {

constexpr char open_mark = '\1';
constexpr char item_mark = '\2';
constexpr char close_mark = '\3';
/// Stands before a printable stand-in for one of these four bytes in the text itself.
constexpr char escape_mark = '\4';
constexpr int deepest_value = 2000;
constexpr std::size_t page_width = 80;

bool is_mark(char byte) { return byte >= open_mark && byte <= escape_mark; }

class Layout {
 public:
  Layout(std::string_view parts, bool may_break) : parts_(parts), may_break_(may_break) {}

  std::string lay_out() && {
    for (std::size_t at = 0; at < parts_.size(); ++at) {
      const char byte = parts_[at];
      if (byte == open_mark) {
        const bool in_flat = !groups_.empty() && !groups_.back().broken;
        groups_.push_back({.broken = may_break_ && !in_flat && must_break(at)});
        text_ += '{';
      } else if (byte == item_mark) {
        start_item();
      } else if (byte == close_mark) {
        close_group();
      } else {
        text_ += byte == escape_mark ? static_cast<char>(parts_[++at] - '0') : byte;
      }
    }
    return std::move(text_);
  }

 private:
  struct Group {
    bool broken = false;
    bool has_items = false;
  };

  /// A group breaks when it is too wide, and the outermost also when it holds another with items.
  bool must_break(std::size_t at) const {
    std::size_t width = text_.size() - line_start_;
    for (int depth = 0; at < parts_.size() && width < page_width; ++at) {
      const char byte = parts_[at];
      if (byte == '\n' || (byte == item_mark && depth > 1 && groups_.empty())) return true;
      width += byte == item_mark ? 2 : 1;
      if (byte == open_mark) ++depth;
      if (byte == close_mark && --depth == 0) break;
    }
    return width >= page_width;
  }

  void start_item() {
    Group& group = groups_.back();
    if (std::exchange(group.has_items, true)) text_ += ',';
    separate(group);
  }

  void close_group() {
    const Group group = groups_.back();
    groups_.pop_back();
    if (group.has_items && group.broken) text_ += ',';
    if (group.has_items) separate(group);
    text_ += '}';
  }

  void separate(const Group& group) {
    text_ += group.broken ? '\n' : ' ';
    if (!group.broken) return;
    line_start_ = text_.size();
    text_.append(2 * groups_.size(), ' ');
  }

  std::string_view parts_;
  bool may_break_;
  std::string text_;
  std::size_t line_start_ = 0;
  std::vector<Group> groups_;
};

void require_open(int depth) {
  if (depth == 0) throw Error("an assay::Printer was given an item or close() before open()");
}

}  // namespace

Printer& Printer::text(std::string_view text) {
  for (const char byte : text) {
    if (is_mark(byte)) parts_ += escape_mark;
    parts_ += is_mark(byte) ? static_cast<char>(byte + '0') : byte;
  }
  return *this;
}

Printer& Printer::open(std::string_view type) {
  if (++depth_ > deepest_value) {
    throw detail::error("cannot print a value nested over {} levels deep; does it contain itself?",
                        deepest_value);
  }
  text(type).parts_ += open_mark;
  return *this;
}

Printer& Printer::next() {
  require_open(depth_);
  parts_ += item_mark;
  return *this;
}

Printer& Printer::close() {
  require_open(depth_);
  --depth_;
  parts_ += close_mark;
  return *this;
}

Printer& Printer::close_sorted() {
  require_open(depth_);
  std::vector<std::string> items;
  for (std::size_t at = parts_.size(), depth = 1; depth > 0;) {
    const char byte = parts_[--at];
    if (byte == close_mark) ++depth;
    if (byte == open_mark) --depth;
    if (byte == item_mark && depth == 1) {
      items.push_back(parts_.substr(at));
      parts_.resize(at);
    }
  }
  std::sort(items.begin(), items.end());
  for (const std::string& item : items) parts_ += item;
  return close();
}

std::string Printer::one_line() const { return Layout(parts_, false).lay_out(); }
std::string Printer::multi_line() const { return Layout(parts_, true).lay_out(); }

}  // namespace assay
