#include "assay/property/derive.hpp"
#include "assay/property/trial.hpp"
#include "assay/trial/context.hpp"

struct Opaque {};
struct Item {
  Opaque label;
  int price;
};

#if defined(PARAMETER)
auto trial = assay::property("p", [](int, const std::vector<Opaque>&) {});
#elif defined(MEMBER)
ASSAY_DERIVE(Item, label, price);
auto trial = assay::property("p", [](const Item&) {});
#elif defined(MEMBER_GENERATOR)
ASSAY_DERIVE(Item, (price, assay::any<std::string>));
auto trial = assay::property("p", [](const Item&) {});
#elif defined(GENERATOR)
auto trial = assay::property("p", assay::any<std::string>, [](int) {});
#elif defined(DRAW)
Opaque draw(assay::Choices& c) { return c.draw<Opaque>(); }
#elif defined(RESULT)
auto trial = assay::property("p", [](int n) { return n > 0; });
#elif defined(TEST_RESULT)
auto trial = assay::test("t", [] { return false; });
#elif defined(SUBTEST_RESULT)
bool passed = assay::subtest("s", [] { return false; });
#endif
