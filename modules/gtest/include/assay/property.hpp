// Property tests: TEST_PROPERTY, generators, ASSAY_DERIVE and stateful testing.
#pragma once

#include <gtest/gtest.h>

#include "assay/base/error.hpp"
#include "assay/property/arbitrary.hpp"
#include "assay/property/check.hpp"
#include "assay/property/choices.hpp"
#include "assay/property/derive.hpp"
#include "assay/property/runner.hpp"
#include "assay/property/stateful.hpp"
#include "assay/property/trial.hpp"
#include "assay/trial/context.hpp"

namespace assay::detail {

/// The test that GoogleTest makes: one of Fixture's suite, but no Fixture, as each case has its
/// own.
template <class Fixture>
class PropertyHost : public ::testing::Test {
  using Resolver = ::testing::internal::SuiteApiResolver<Fixture>;

 public:
  static void SetUpTestSuite() {
    if (auto* set_up = Resolver::GetSetUpCaseOrSuite(__FILE__, __LINE__)) set_up();
  }
  static void TearDownTestSuite() {
    if (auto* tear_down = Resolver::GetTearDownCaseOrSuite(__FILE__, __LINE__)) tear_down();
  }
};

/// A fixture for one case. Case has the body.
template <class Case>
class FixtureCase final : public Case {
 public:
  template <class... Arguments>
  static void run(Arguments&&... arguments) {
    FixtureCase fixture;
    run_with_fixture([&] { fixture.SetUp(); },
                     [&] { fixture.AssayBody(std::forward<Arguments>(arguments)...); },
                     [&] { fixture.TearDown(); });
  }

 private:
  void TestBody() override {}
};

}  // namespace assay::detail

/// TEST_PROPERTY(Suite, Name, (parameters), options...) { body }
///
/// The options, each of which may be left out, in this order: .generator, .examples, .cases,
/// .discards, .shrinks, .timeout, .case_timeout, .seeds.
#define ASSAY_TEST_PROPERTY(suite, name, parameters, ...)                                        \
  namespace {                                                                                    \
  struct ASSAY_PROPERTY_CASE_(suite, name) : ::testing::Test {                                   \
    static void AssayBody parameters;                                                            \
  };                                                                                             \
  }                                                                                              \
  ASSAY_NOTE_PROPERTY_(suite, name);                                                             \
  GTEST_TEST(suite, name) {                                                                      \
    ASSAY_CHECK_PROPERTY_(ASSAY_PROPERTY_CASE_(suite, name)::AssayBody, parameters, #parameters, \
                          __VA_ARGS__);                                                          \
  }                                                                                              \
  void ASSAY_PROPERTY_CASE_(suite, name)::AssayBody parameters

/// As TEST_PROPERTY, with the body in a fixture that is made anew for each case.
#define ASSAY_TEST_PROPERTY_F(fixture, name, parameters, ...)                 \
  namespace {                                                                 \
  class ASSAY_PROPERTY_CASE_(fixture, name) : public fixture {                \
   protected:                                                                 \
    void AssayBody parameters;                                                \
  };                                                                          \
  }                                                                           \
  ASSAY_NOTE_PROPERTY_(fixture, name);                                        \
  GTEST_TEST_(fixture, name, ::assay::detail::PropertyHost<fixture>,          \
              ::testing::internal::GetTypeId<fixture>()) {                    \
    const auto assay_body = [](auto&&... arguments) {                         \
      ::assay::detail::FixtureCase<ASSAY_PROPERTY_CASE_(fixture, name)>::run( \
          ::std::forward<decltype(arguments)>(arguments)...);                 \
    };                                                                        \
    ASSAY_CHECK_PROPERTY_(assay_body, parameters, #parameters, __VA_ARGS__);  \
  }                                                                           \
  void ASSAY_PROPERTY_CASE_(fixture, name)::AssayBody parameters

#define ASSAY_PROPERTY_CASE_(suite, name) suite##_##name##_Property

#define ASSAY_NOTE_PROPERTY_(suite, name)                           \
  [[maybe_unused]] static const bool suite##_##name##_is_property = \
      ::assay::detail::note_property_at(__FILE__, __LINE__)

#define ASSAY_CHECK_PROPERTY_(body, parameters, parameters_text, ...)                  \
  ::assay::detail::Signature<void parameters>::check<::assay::detail::names_generator( \
      #__VA_ARGS__)>(body, {__VA_ARGS__}, parameters_text, {__FILE__, __LINE__})

#ifndef ASSAY_NO_SHORT_MACROS
#define TEST_PROPERTY ASSAY_TEST_PROPERTY
#define TEST_PROPERTY_F ASSAY_TEST_PROPERTY_F
#endif
