#include "assay/property/derive.hpp"
#include "assay/property/trial.hpp"
#include "assay/trial/context.hpp"

class Opaque {
 public:
  Opaque() {}
};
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
ASSAY_DERIVE(Item, (label, assay::omitted), (price, assay::any<std::string>));
auto trial = assay::property("p", [](const Item&) {});
#elif defined(LEFT_OUT)
ASSAY_DERIVE(Item, price);
auto text = assay::print(Item{});
#elif defined(LEFT_OUT_OF_BASE)
struct Offer : Item {
  int discount;
};
ASSAY_DERIVE(Offer, price, discount);
auto trial = assay::property("p", [](const Offer&) {});
#elif defined(ENUMERATOR)
enum class Reply { fine = 200, teapot = 41800 };
ASSAY_DERIVE_ENUM(Reply, fine);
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
