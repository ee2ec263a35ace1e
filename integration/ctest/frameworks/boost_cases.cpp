#define BOOST_TEST_DYN_LINK
#define BOOST_TEST_MODULE cases
#include <sys/stat.h>

#include <boost/test/unit_test.hpp>
#include <cstdlib>

BOOST_AUTO_TEST_CASE(passes) { BOOST_CHECK(1 == 1); }
BOOST_AUTO_TEST_CASE(fails) { BOOST_CHECK(1 == 2); }
BOOST_AUTO_TEST_CASE(fails_once) { BOOST_CHECK(mkdir(std::getenv("TRIED"), 0700) != 0); }
