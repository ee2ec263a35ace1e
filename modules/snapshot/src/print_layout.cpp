#include <algorithm>
#include <utility>
#include <vector>

#include "assay/base/format.hpp"
#include "assay/snapshot/print.hpp"
#include "printed_parts.hpp"

namespace assay {
namespace {

using detail::Breaks, detail::close_mark, detail::entries_mark, detail::escape_mark,
    detail::item_mark, detail::open_mark;

constexpr int deepest_value = 2000;
constexpr std::size_t page_width = 80;

bool is_mark(char byte) { return byte >= open_mark && byte <= entries_mark; }

class Layout {
 public:
  Layout(std::string_view parts, Breaks breaks) : parts_(parts), breaks_(breaks) {}

  std::string lay_out() && {
    for (std::size_t at = 0; at < parts_.size(); ++at) {
      const char byte = parts_[at];
      if (byte == open_mark) {
        const bool in_flat = !groups_.empty() && !groups_.back().broken;
        groups_.push_back({.broken = breaks_ != Breaks::none && !in_flat && must_break(at)});
        text_ += '{';
      } else if (byte == item_mark) {
        start_item(at);
      } else if (byte == close_mark) {
        close_group();
      } else if (byte != entries_mark) {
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
      if (byte == entries_mark) continue;
      if (byte == '\n' || (byte == item_mark && depth > 1 && groups_.empty())) return true;
      width += byte == item_mark ? 2 : 1;
      if (byte == open_mark) ++depth;
      if (byte == close_mark && --depth == 0) break;
    }
    return width >= page_width;
  }

  /// Whether the item at `at` is a plain value that fits on the line of the one before.
  bool fills_line(std::size_t at) const {
    if (breaks_ != Breaks::filled_lines) return false;
    const std::size_t end = parts_.find_first_of("\1\2\3", at + 1);
    return end != std::string_view::npos && parts_[at - 1] != close_mark && parts_[at + 1] != '.' &&
           parts_[end] != open_mark && text_.size() - line_start_ + end - at < page_width;
  }

  void start_item(std::size_t at) {
    Group& group = groups_.back();
    const bool is_first = !std::exchange(group.has_items, true);
    if (!is_first) text_ += ',';
    separate(!is_first && fills_line(at) ? Group() : group);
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
  Breaks breaks_;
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

std::string Printer::one_line() const { return lay_out_parts(parts_, Breaks::none); }
std::string Printer::multi_line() const { return lay_out_parts(parts_, Breaks::item_a_line); }

std::string detail::lay_out_parts(std::string_view parts, Breaks breaks) {
  return Layout(parts, breaks).lay_out();
}

void detail::printing::open_entries(Printer& out) { PrintedParts::of(out.open()) += entries_mark; }

Printer& detail::printing::next_member(Printer& out, std::string_view signature) {
  const std::string_view name = member_name_in(signature);
  return name.empty() ? out.next() : out.next().text(".").text(name).text(" = ");
}

}  // namespace assay
