// The seam between a property and whatever wants to watch it run.
#pragma once

#include <cstdint>
#include <string_view>

namespace assay {

/// Derive from this and override what you need. While one is installed, shrink attempts run in the
/// test's own process too, so that it sees them, unless the failure is a crash or a hang.
class PropertyRunner {
 public:
  enum class Source { example, regression, generated, replay };

  virtual ~PropertyRunner() = default;

  /// Called before each run of the body, shrink attempts included.
  virtual void start_case(Source /*source*/) {}
  /// Called with each draw, before it is used.
  virtual void record_draw(std::uint64_t /*draw*/) {}
  /// Called with each parameter, and each value drawn in the body, of the case that is reported.
  virtual void show_input(std::string_view /*value*/) {}

  /// The innermost installed runner, or null.
  static PropertyRunner* installed();
};

/// Installs a runner, for all threads, while it lives.
class ScopedPropertyRunner {
 public:
  explicit ScopedPropertyRunner(PropertyRunner& runner);
  ~ScopedPropertyRunner();
  ScopedPropertyRunner(const ScopedPropertyRunner&) = delete;
  ScopedPropertyRunner& operator=(const ScopedPropertyRunner&) = delete;

 private:
  PropertyRunner* previous_;
};

// What `assay fuzz` needs of an ordinary build: where it defines its properties, so that a listing
// can tell them without running any, and whether a regression fails there.
namespace detail {

/// Names one regression, as reports do. The property that has it then runs that case alone.
inline constexpr const char* replay_variable = "ASSAY_FUZZ_REPLAY";

/// `file` must last as long as the program. Returns true.
bool note_property_at(const char* file, int line);
bool is_property_at(const char* file, int line);

}  // namespace detail
}  // namespace assay
