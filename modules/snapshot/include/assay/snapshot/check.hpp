// What the snapshot macros do in a running test: compare, and report. Nothing here writes a file.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "assay/snapshot/print.hpp"
#include "assay/trial/body.hpp"

namespace assay {

/// For the rest of the test, each match of the Perl-compatible `pattern` in a snapshot's text
/// becomes `replacement`, which is plain text. Throws Error when the pattern is malformed.
void redact(std::string_view pattern, std::string_view replacement);

/// As `redact`, but in `replacement` `$1` to `$9` are the pattern's groups and `$$` is a `$`. `$#`
/// is a number: 1 for the first text that is hidden in a snapshot, and the same wherever that
/// recurs.
void redact_as(std::string_view pattern, std::string_view replacement);

/// For the rest of the test, drops every rule so far: those for [TMP], [BUILD] and [PACKAGE] too.
void clear_redactions();

/// JSON as a snapshot keeps it: indented, with sorted keys, and with numbers as they were spelt.
class JsonSnapshot {
 public:
  explicit JsonSnapshot(std::string json) : json_(std::move(json)) {}

  /// A copy in which each value at `path` is the string `replacement`, where `$#` is as in
  /// `redact_as`. A path has the steps `.name`, `["name"]`, `[0]`, `.*`, `[*]` and `..name`.
  [[nodiscard]] JsonSnapshot redact(std::string path, std::string replacement = "[REDACTED]") const;

  /// Throws Error for malformed JSON, or a malformed path.
  std::string text() const;

 private:
  std::string json_;
  std::vector<std::pair<std::string, std::string>> rules_;
};

template <>
struct Print<JsonSnapshot> {
  static void print(Printer& out, const JsonSnapshot& json) { out.text(json.text()); }
};

/// `json` is text, or has a `dump()` that gives it.
template <class T>
JsonSnapshot as_json(const T& json) {
  if constexpr (requires { json.dump(); }) {
    return JsonSnapshot(json.dump());
  } else {
    return JsonSnapshot(std::string(json));
  }
}

namespace detail {

struct Failure;

inline constexpr std::string_view no_snapshots_in_a_property =
    "a property keeps no snapshots, since each case would give another value; check chosen inputs "
    "in a TEST or TEST_EACH";

/// A value as a snapshot keeps it. It may borrow from the value.
class SnapshotValue {
 public:
  template <class T>
  SnapshotValue(const T& value) {  // NOLINT(google-explicit-constructor)
    using namespace printing;
    if constexpr (Customised<T>) {
      text_ = owned_ = pretty_print(value);
    } else if constexpr (requires { view(view_of(value)); }) {
      const auto* start = value;
      text_ = start ? view(view_of(value)) : "nullptr";
    } else if constexpr (requires { view(value); }) {
      text_ = view(value);
      is_bytes_ = !String<T>;
    } else if constexpr (Path<T>) {
      text_ = owned_ = value.generic_string();
    } else {
      text_ = owned_ = pretty_print(value);
    }
  }
  SnapshotValue(const SnapshotValue&) = delete;
  SnapshotValue& operator=(const SnapshotValue&) = delete;

  std::string_view text() const { return text_; }
  bool is_bytes() const { return is_bytes_; }

 private:
  template <class T, class Unit = std::remove_cvref_t<decltype(*std::data(std::declval<T&>()))>>
    requires printing::OneOf<Unit, char, printing::Utf8Unit, unsigned char, std::byte>
  static std::string_view view(const T& units) {
    return {static_cast<const char*>(static_cast<const void*>(std::data(units))), std::size(units)};
  }

  std::string owned_;
  std::string_view text_;
  bool is_bytes_ = false;
};

/// The second argument of an inline snapshot. A literal may hold zero bytes.
struct ExpectedText {
  template <class T>
  ExpectedText(const T& expected) {  // NOLINT(google-explicit-constructor)
    static_assert(std::is_convertible_v<const T&, std::string_view>,
                  "The second argument of EXPECT_SNAPSHOT is a string literal. Leave it out, and "
                  "update-snapshots fills it in.");
    if constexpr (std::is_bounded_array_v<T>) {
      text = std::string_view(expected, sizeof expected - 1);
    } else {
      text = expected;
    }
  }
  std::string_view text;
};

struct InlineSite {
  Position position;
  int ordinal;  ///< __COUNTER__
  bool reports_last_line;
  const char* unit;  ///< __BASE_FILE__
  std::string_view arguments;
  bool keeps_utf8 = true;  ///< Whether its compiler reads and writes literals as UTF-8.
};

/// The result of a check. A failure is yet to be reported, since the user may add a message.
class SnapshotVerdict {
 public:
  SnapshotVerdict() = default;
  explicit SnapshotVerdict(std::shared_ptr<const Failure> failure) : failure_(std::move(failure)) {}

  bool passed() const { return !failure_; }
  void report(const std::string& message, bool fatal) const;
  /// An update must see every snapshot of a test, so there an ASSERT_ reports a mismatch and goes
  /// on. True when it did.
  bool report_if_updating() const;

 private:
  std::shared_ptr<const Failure> failure_;
};

/// The failure of EXPECT_SAME.
SnapshotVerdict not_same(Position position, std::string_view arguments,
                         FunctionRef<void(Printer& actual, Printer& expected)> print);

SnapshotVerdict check_inline(const InlineSite& site, const SnapshotValue& value);
SnapshotVerdict check_inline(const InlineSite& site, const SnapshotValue& value,
                             ExpectedText expected);
SnapshotVerdict check_file(Position position, const SnapshotValue& value);
SnapshotVerdict check_file(Position position, const SnapshotValue& value, std::string_view name);

}  // namespace detail
}  // namespace assay
