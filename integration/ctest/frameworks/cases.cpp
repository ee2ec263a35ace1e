#include <sys/stat.h>

#include <cstdlib>

#if defined(WITH_DOCTEST)
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
#elif WITH_CATCH == 2
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#else
#include <catch2/catch_test_macros.hpp>
#endif

TEST_CASE("passes") { CHECK(1 == 1); }
TEST_CASE("fails") { CHECK(1 == 2); }
TEST_CASE("fails_once") { CHECK(mkdir(std::getenv("TRIED"), 0700) != 0); }
const char* const changing_name = std::getenv("TRIED") != nullptr ? "renamed" : "vanishes";
TEST_CASE(changing_name) { CHECK(1 == 1); }
