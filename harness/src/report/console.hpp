// Where the words for people go, and whether they may be coloured.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

enum class Ink { bold, dim, red, green, yellow, cyan };

class Palette {
 public:
  explicit Palette(bool coloured) : coloured_(coloured) {}

  bool coloured() const { return coloured_; }
  std::string paint(Ink ink, std::string_view text) const;
  /// "FAIL " and the like: all are as wide, so the names after them line up.
  std::string badge(Status status) const;

 private:
  bool coloured_;
};

/// Lines at the bottom of a terminal that are drawn again and again. Both calls give text to write.
class LiveLines {
 public:
  std::string erase();
  /// The cursor rests below them, so that even a run that is killed leaves the terminal in order.
  std::string draw(const std::vector<std::string>& rows);

 private:
  std::size_t drawn_ = 0;
};

class Console {
 public:
  /// Standard output, or standard error when the former is kept for data.
  explicit Console(bool output_is_data);

  int descriptor() const { return descriptor_; }
  const Palette& palette() const { return palette_; }
  /// Unbuffered. A reader that has gone away does not stop the run.
  void write(std::string_view text) const;

 private:
  int descriptor_;
  Palette palette_;
};

}  // namespace assay::detail
