// Callbacks that must not allocate, since they run under fault budgets and in signal handlers, and
// that keep <functional> out of users' builds.
#pragma once

// This is the first C++20 that most of the public headers reach.
#if __cplusplus < 202002L
#error "Assay's headers need C++20. Link the target to Assay::assay, or raise its CXX_STANDARD."
#endif

#include <type_traits>
#include <utility>

namespace assay::detail {

template <class Signature>
class FunctionRef;

/// A borrowed callable. It never allocates, and must not outlive what it was made from.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  FunctionRef() = default;

  template <class F>
    requires(!std::is_same_v<std::remove_cvref_t<F>, FunctionRef> &&
             std::is_object_v<std::remove_reference_t<F>> && std::is_invocable_v<F&, Args...>)
  FunctionRef(F&& callable)  // NOLINT(bugprone-forwarding-reference-overload)
      : target_{.object = const_cast<void*>(static_cast<const void*>(&callable))},
        call_([](Target target, Args... args) {
          return static_cast<Result>((*static_cast<std::remove_reference_t<F>*>(target.object))(
              std::forward<Args>(args)...));
        }) {}

  template <class Function>
    requires(std::is_function_v<Function> && std::is_invocable_v<Function&, Args...>)
  FunctionRef(Function& function)
      : target_{.function = reinterpret_cast<void (*)()>(&function)},
        call_([](Target target, Args... args) {
          return static_cast<Result>(
              reinterpret_cast<Function*>(target.function)(std::forward<Args>(args)...));
        }) {}

  Result operator()(Args... args) const { return call_(target_, std::forward<Args>(args)...); }
  explicit operator bool() const { return call_ != nullptr; }

 private:
  union Target {
    void* object;
    void (*function)();
  };
  Target target_ = {};
  Result (*call_)(Target, Args...) = nullptr;
};

}  // namespace assay::detail
