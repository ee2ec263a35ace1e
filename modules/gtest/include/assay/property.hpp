// Property tests: TEST_PROPERTY, generators, ASSAY_DERIVE and stateful testing.
#pragma once

#include <gtest/gtest.h>

#include "assay/base/error.hpp"
#include "assay/gtest/checks.hpp"
#include "assay/property/arbitrary.hpp"
#include "assay/property/check.hpp"
#include "assay/property/choices.hpp"
#include "assay/property/derive.hpp"
#include "assay/property/runner.hpp"
#include "assay/property/stateful.hpp"
#include "assay/property/trial.hpp"
#include "assay/trial/context.hpp"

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
#define ASSAY_TEST_PROPERTY_F(fixture, name, parameters, ...)                             \
  namespace {                                                                             \
  class ASSAY_PROPERTY_CASE_(fixture, name) : public fixture {                            \
   protected:                                                                             \
    void AssayBody parameters;                                                            \
  };                                                                                      \
  }                                                                                       \
  ASSAY_NOTE_PROPERTY_(fixture, name);                                                    \
  GTEST_TEST_(fixture, name, ::assay::detail::FixtureHost<fixture>,                       \
              ::testing::internal::GetTypeId<fixture>()) {                                \
    ASSAY_CHECK_IN_FIXTURE_(ASSAY_PROPERTY_CASE_(fixture, name), parameters, #parameters, \
                            __VA_ARGS__);                                                 \
  }                                                                                       \
  void ASSAY_PROPERTY_CASE_(fixture, name)::AssayBody parameters

/// As TEST_PROPERTY_F, for each type that TYPED_TEST_SUITE has given the fixture. It is registered
/// as TYPED_TEST does it, which would itself make one more fixture, around all the cases.
#define ASSAY_TYPED_TEST_PROPERTY(fixture, name, parameters, ...)                                 \
  namespace {                                                                                     \
  template <class TypeParam>                                                                      \
  class ASSAY_PROPERTY_CASE_(fixture, name) : public fixture<TypeParam> {                         \
   protected:                                                                                     \
    using TestFixture = fixture<TypeParam>;                                                       \
    void AssayBody parameters;                                                                    \
  };                                                                                              \
  template <class TypeParam>                                                                      \
  class GTEST_TEST_CLASS_NAME_(fixture, name)                                                     \
      : public ::assay::detail::FixtureHost<fixture<TypeParam>> {                                 \
    void TestBody() override {                                                                    \
      ASSAY_CHECK_IN_FIXTURE_(ASSAY_PROPERTY_CASE_(fixture, name) < TypeParam >, parameters,      \
                              #parameters, __VA_ARGS__);                                          \
    }                                                                                             \
  };                                                                                              \
  }                                                                                               \
  ASSAY_NOTE_PROPERTY_(fixture, name);                                                            \
  [[maybe_unused]] static const bool fixture##_##name##_is_registered =                           \
      ::testing::internal::TypeParameterizedTest<                                                 \
          fixture, ::testing::internal::TemplateSel<GTEST_TEST_CLASS_NAME_(fixture, name)>,       \
          GTEST_TYPE_PARAMS_(fixture)>::                                                          \
          Register("", ::testing::internal::CodeLocation(__FILE__, __LINE__), #fixture, #name, 0, \
                   ::testing::internal::GenerateNames<GTEST_NAME_GENERATOR_(fixture),             \
                                                      GTEST_TYPE_PARAMS_(fixture)>());            \
  template <class TypeParam>                                                                      \
  void ASSAY_PROPERTY_CASE_(fixture, name)<TypeParam>::AssayBody parameters

#define ASSAY_CHECK_IN_FIXTURE_(Case, parameters, parameters_text, ...)                           \
  const auto assay_body = ::assay::detail::in_fixture<Case, ::assay::detail::run_with_fixture>(); \
  ASSAY_CHECK_PROPERTY_(assay_body, parameters, parameters_text, __VA_ARGS__)

#define ASSAY_PROPERTY_CASE_(suite, name) suite##_##name##_Property

#define ASSAY_NOTE_PROPERTY_(suite, name)                           \
  [[maybe_unused]] static const bool suite##_##name##_is_property = \
      ::assay::detail::note_property_at(__FILE__, __LINE__)

#define ASSAY_CHECK_PROPERTY_(body, parameters, parameters_text, ...)                           \
  ::assay::detail::Signature<void parameters>::template check<::assay::detail::names_generator( \
      #__VA_ARGS__)>(body, {__VA_ARGS__}, parameters_text, {__FILE__, __LINE__})

#ifndef ASSAY_NO_SHORT_MACROS
#define TEST_PROPERTY ASSAY_TEST_PROPERTY
#define TEST_PROPERTY_F ASSAY_TEST_PROPERTY_F
#define TYPED_TEST_PROPERTY ASSAY_TYPED_TEST_PROPERTY
#endif
