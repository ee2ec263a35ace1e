// One run of a body: a test, a row, a subtest or a generated case. Scopes nest, and the innermost
// one is shared by all of the process's threads.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace assay::detail {

class Scope {
 public:
  /// `apart` is a body that `capture` or `isolate` runs: its failures stop there.
  enum class Kind { test, row, subtest, generated_case, apart };

  /// Becomes the innermost scope. With no `name` it has its parent's. It allocates nothing until
  /// it is used, so one for each generated case is cheap.
  explicit Scope(Kind kind, std::string name = {}, std::size_t row = 0);
  /// Ends it, and makes its parent the innermost again.
  ~Scope();
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  /// Null outside a test.
  static Scope* current();

  Kind kind() const { return kind_; }
  /// Null for a test.
  Scope* parent() const { return kind_ == Kind::test ? nullptr : outer_; }
  /// As `parent`, but a test under `assay::run` has the scope that called that.
  Scope* outer() const { return outer_; }
  /// The full name: "Suite.Name", "Suite.Name[x]" or "Suite.Name/child".
  const std::string& name() const { return name_.empty() && outer_ ? outer_->name() : name_; }
  /// Whether it is a generated case, or inside one. There may be millions, so what passes in them
  /// leaves no event.
  bool is_in_case() const {
    return kind_ == Kind::generated_case || (parent() != nullptr && parent()->is_in_case());
  }
  bool is_subtest_of_case() const { return kind_ == Kind::subtest && is_in_case(); }
  /// For a row: its index in the table.
  std::size_t row() const { return row_; }

  /// Whether something has failed in it or in a scope inside it.
  bool failed() const { return failed_.load(std::memory_order_relaxed); }
  bool skipped() const { return skipped_.load(std::memory_order_relaxed); }

  /// Runs `action` when the scope ends, last added first. It may still report failures.
  void at_end(std::function<void()> action);
  /// Runs those actions now, so that `failed()` is final.
  void end();

  /// What another module keeps for this scope: one T, made on first use and destroyed at its end.
  template <class T>
  T& state() {
    return *static_cast<T*>(
        state(&key<T>, []() -> std::shared_ptr<void> { return std::make_shared<T>(); }));
  }

 private:
  friend class ScopeAccess;
  struct Extras;
  template <class T>
  static inline char key = 0;
  void* state(const void* type, std::shared_ptr<void> (*make)());
  Extras& extras();

  Kind kind_;
  std::string name_;
  std::size_t row_;
  Scope* outer_;
  std::atomic<bool> failed_ = false;
  std::atomic<bool> skipped_ = false;
  Extras* extras_ = nullptr;
};

}  // namespace assay::detail
