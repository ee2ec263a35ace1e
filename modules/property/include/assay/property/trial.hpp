// A property as a value.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "assay/property/check.hpp"
#include "assay/property/runner.hpp"
#include "assay/trial/trial.hpp"

namespace assay {

namespace detail {

template <class Function>
Signature<Function> signature_of(const std::function<Function>&);

template <class Body>
using SignatureOf = decltype(signature_of(std::function(std::declval<Body>())));

}  // namespace detail

/// A test that runs `body` on generated inputs. Its parameters are as in TEST_PROPERTY.
template <class Body>
Trial property(std::string name, Body body, Position position = Position::here()) {
  detail::note_property_at(position.file, position.line);
  return test(
      std::move(name),
      [body, position]() mutable {
        detail::SignatureOf<Body>::template check<false>(body, {}, {}, position);
      },
      position);
}

/// As above, with inputs from `generator`.
template <Generator G, class Body>
  requires(!std::is_same_v<Body, Position>)
Trial property(std::string name, G generator, Body body, Position position = Position::here()) {
  detail::note_property_at(position.file, position.line);
  return test(
      std::move(name),
      [generator, body, position]() mutable {
        detail::SignatureOf<Body>::template check<true>(body, {.generator = generator}, {},
                                                        position);
      },
      position);
}

}  // namespace assay
