// Which pass runs when.
#include <algorithm>
#include <array>
#include <utility>
#include <variant>

#include "passes.hpp"

namespace assay::detail {
namespace {

/// Above this size, a case gets no pass whose attempts grow with the square of it.
constexpr std::size_t small_case = 200;

class Pass {
 public:
  template <class Step>
  Pass(Step* step, std::size_t largest_case = ~std::size_t{0})
      : step_(step), largest_case_(largest_case) {}

  /// Returns whether it found a better case.
  bool run(Shrinker& shrinker) {
    if (shrinker.best()->size() > largest_case_) return false;
    const auto visit_all = [&](auto* step) { this->visit_all(shrinker, step); };
    return shrinker.take_turn([&] { std::visit(visit_all, step_); });
  }

 private:
  static const auto& targets(const Outline& outline, DrawPass* /*step*/) { return outline.draws; }
  static const auto& targets(const Outline& outline, SpanPass* /*step*/) { return outline.spans; }
  static const auto& targets(const Outline& outline, ListPass* /*step*/) { return outline.lists; }

  template <class Step>
  void visit_all(Shrinker& shrinker, Step* step) {
    // It goes on from where its last turn ended, unless the case has another shape by now.
    const std::size_t count = targets(*shrinker.best(), step).size();
    const std::size_t first = std::exchange(count_, count) == count ? next_ : 0;
    visit(shrinker, step, first, ~std::size_t{0});
    visit(shrinker, step, 0, first);
    next_ = 0;
  }

  template <class Step>
  void visit(Shrinker& shrinker, Step* step, std::size_t index, std::size_t end) {
    while (true) {
      const auto outline = shrinker.best();
      const auto& all = targets(*outline, step);
      if (index >= std::min(end, all.size())) return;
      next_ = index + 1;
      step(shrinker, *outline, all[index]);
      if (shrinker.best() == outline) ++index;
    }
  }

  std::variant<DrawPass*, SpanPass*, ListPass*> step_;
  std::size_t largest_case_;
  std::size_t next_ = 0;
  std::size_t count_ = 0;
};

}  // namespace

void run_passes(Shrinker& shrinker) {
  auto shortening =
      std::to_array<Pass>({hoist_descendant, delete_items, delete_run, clear_and_compensate,
                           repeat_items, count_up_items, spell_out_character});
  auto lowering = std::to_array<Pass>(
      {level_items, lower_with_equals, {lower_with_neighbours, small_case}, lower_alone});
  auto thorough = std::to_array<Pass>({move_items_on,
                                       delete_from_twin_lists,
                                       {delete_run_and_realign, small_case},
                                       move_amount,
                                       lower_with_partners,
                                       {lower_reals_together, small_case},
                                       {delete_and_renumber, small_case},
                                       {delete_and_carry, small_case},
                                       {try_earlier_alternatives, small_case},
                                       {delete_item_pairs, small_case},
                                       {scale_with_partners, small_case},
                                       {exchange_values, small_case},
                                       {swap_with_later_span, small_case},
                                       lower_by_leaps});

  const auto pays = [&](Pass& pass) { return pass.run(shrinker); };
  for (int round = 1; !shrinker.only_creeps(); ++round) {
    const auto before = shrinker.best();
    for (int turns = 0; turns < 3; ++turns) {
      if (std::ranges::count_if(shortening, pays) == 0) break;
    }
    std::ranges::for_each(lowering, pays);
    // The others can creep on for long where a thorough one would leap.
    if (shrinker.best() == before || round % 4 == 0) std::ranges::find_if(thorough, pays);
    if (shrinker.best() == before) return;
  }
}

}  // namespace assay::detail
