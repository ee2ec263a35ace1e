// The types of a property's options. Each converts from what a user writes after the option's name,
// and borrows it for the one call in which the property runs. They stand in for std::optional,
// std::function and std::chrono, to take move-only values and to give errors in plain words.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>

#include "assay/property/choices.hpp"

namespace assay::detail {

/// An option that may be left out.
struct Count {
  Count() = default;
  template <printing::Integer T>
  Count(T count) : value(static_cast<std::int64_t>(count)), given(true) {}

  std::int64_t value = 0;
  bool given = false;
};

struct Milliseconds : Count {
  Milliseconds() = default;
  /// Rounds up, so that only zero means none.
  template <printing::Duration T>
  Milliseconds(T time) {
    const double exact = static_cast<double>(time.count()) * 1000 * T::period::num / T::period::den;
    value = static_cast<std::int64_t>(std::ceil(exact < 1e12 ? exact : 1e12));
    given = true;
  }
};

/// A generator of Input that the options borrow.
template <class Input>
class GeneratorOption {
 public:
  GeneratorOption() = default;
  GeneratorOption(Input (*function)(Choices&)) { take_function(function); }

  template <class G>
    requires(!std::is_same_v<std::remove_cvref_t<G>, GeneratorOption>)
  GeneratorOption(G&& generator) {  // NOLINT(bugprone-forwarding-reference-overload)
    constexpr bool fits =
        requires(Choices& c) { requires std::is_convertible_v<decltype(generator(c)), Input>; };
    static_assert(fits,
                  ".generator must take an assay::Choices& and return the parameter's type, or a "
                  "tuple when there are several parameters.");
    if constexpr (fits && std::is_function_v<std::remove_reference_t<G>>) {
      take_function(&generator);
    } else if constexpr (fits) {
      object_ = &generator;
      draw_ = [](const GeneratorOption& self, Choices& c) {
        return static_cast<Input>(
            c.draw(*static_cast<std::remove_reference_t<G>*>(const_cast<void*>(self.object_))));
      };
    }
  }

  Input operator()(Choices& c) const { return draw_(*this, c); }

 private:
  template <class F>
  void take_function(F* function) {
    function_ = reinterpret_cast<void (*)()>(function);
    draw_ = [](const GeneratorOption& self, Choices& c) {
      return static_cast<Input>(c.draw(reinterpret_cast<F*>(self.function_)));
    };
  }

  const void* object_ = nullptr;
  void (*function_)() = nullptr;
  Input (*draw_)(const GeneratorOption&, Choices&) = nullptr;
};

/// An example that cannot be copied. Only the process that runs it moves it out.
template <class Input>
struct Movable {
  template <class From>
    requires std::is_convertible_v<From, Input>
  Movable(From from) : value(std::move(from)) {}
  template <class... From>
    requires(sizeof...(From) != 1)
  Movable(From... from) : value{std::move(from)...} {}

  operator Input() const { return std::move(value); }
  mutable Input value;
};

/// Examples that the options borrow.
template <class Input>
class Examples {
 public:
  using Item = std::conditional_t<std::is_copy_constructible_v<Input>, Input, Movable<Input>>;

  Examples() = default;
  Examples(std::initializer_list<Item> items) : items_(items.begin()), size_(items.size()) {
    take_ = [](const void* all, std::size_t index) -> Input {
      return static_cast<const Item*>(all)[index];
    };
  }
  template <class Items>
    requires std::is_same_v<typename Items::value_type, Input> && printing::Range<Items>
  Examples(const Items& items) : items_(&items), size_(items.size()) {
    take_ = [](const void* all, std::size_t index) -> Input {
      return *std::next(static_cast<const Items*>(all)->begin(),
                        static_cast<std::ptrdiff_t>(index));
    };
  }

  std::size_t size() const { return size_; }
  Input operator[](std::size_t index) const { return take_(items_, index); }

 private:
  const void* items_ = nullptr;
  std::size_t size_ = 0;
  Input (*take_)(const void*, std::size_t) = nullptr;
};

}  // namespace assay::detail
