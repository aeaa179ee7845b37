#include "reference/evaluator/quick_truth.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "reference/evaluator/exact.hpp"
#include "reference/screen/approximations.hpp"

namespace clgauge::evaluator {
namespace {

using Table = screen::Approximations<Real>;

// Nothing at zeros, infinities and the ends of the range, where libraries take liberties.
std::optional<Real> screened(const Function& function, const Call& call) {
  static const auto rows = [] {
    std::unordered_map<const Function*, const Table::Row*> found;
    for (const auto& [row, each] : std::views::cartesian_product(Table::kRows, function_table())) {
      if (row.operation == each.operation && row.accuracy != screen::Accuracy::Exact &&
          row.operation != "fma")
        found[&each] = &row;
    }
    return found;
  }();
  const auto row = rows.find(&function);
  if (row == rows.end() ||
      !std::ranges::all_of(call.arguments, [](double value) { return std::isnormal(value); }))
    return std::nullopt;
  const Real value = row->second->value({call.x(), call.y(), call.z(), *call.type});
  return std::isnormal(static_cast<double>(value)) ? std::optional(value) : std::nullopt;
}

// Bounds are whole quarters of an ulp of a float, which leaves a double 27 further bits.
bool is_close_call(Real value) {
  constexpr Bits kFurtherBits = (Bits{1} << 27U) - 1;
  constexpr Bits kMargin = 8;
  return ((std::bit_cast<Bits>(static_cast<double>(value)) + kMargin) & kFurtherBits) <=
         2 * kMargin;
}

}  // namespace

Real approximate_truth(const Function& function, const Call& call) {
  const std::optional<Real> value = screened(function, call);
  return value ? *value : function.truth(call);
}

Real decisive_truth(const Function& function, const Call& call) {
  if (function.operation == "divide") return quotient_to_odd(call.x(), call.y());
  const std::optional<Real> value = call.type == &kDouble ? std::nullopt : screened(function, call);
  return value && !is_close_call(*value) ? *value : function.truth(call);
}

}  // namespace clgauge::evaluator
