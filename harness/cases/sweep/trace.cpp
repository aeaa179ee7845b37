#include "harness/cases/sweep/trace.hpp"

#include <algorithm>

#include "harness/judge/example.hpp"

namespace clgauge {

Tracer::Tracer(const Inputs& inputs, std::size_t cases)
    : result_format_(inputs.function().result_format(inputs.type())) {
  constexpr std::uint64_t kMostPoints = 128;
  const Function& function = inputs.function();
  const Overload overload = find_overload(function, inputs.type(), kMaxWidth).value();
  const std::uint64_t count = std::min(kMostPoints, inputs.size());
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t stride = inputs.size() / count;
    const std::uint64_t index = i * inputs.size() / count + scramble(i) % stride;
    const Operands operands = inputs.at(index);
    const Call call = function.call(operands, inputs.type());
    points_.push_back({index, call, function.truth(call), input_texts(overload, operands)});
  }
  results_.assign(cases, std::vector<std::optional<Bits>>(count));
}

bool Tracer::traces(std::uint64_t first_index, std::size_t count) const {
  const auto point = std::ranges::lower_bound(points_, first_index, {}, &Point::index);
  return point != points_.end() && point->index < first_index + count;
}

void Tracer::collect(std::size_t which, std::uint64_t first_index, std::size_t count,
                     const ResultColumns& output) {
  for (auto point = std::ranges::lower_bound(points_, first_index, {}, &Point::index);
       point != points_.end() && point->index < first_index + count; ++point) {
    const std::size_t i = point->index - first_index;
    if (!output.is_unwritten(0, i))
      results_[which][point - points_.begin()] = result_format_.load(output.columns[0], i);
  }
}

Trace Tracer::trace(std::size_t which, const Rule& rule) const {
  Trace trace;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    const std::optional<Bits>& bits = results_[which][i];
    const double got = result_format_.decode(bits.value_or(0));
    const Verdict verdict = judge(rule, points_[i].call, got, points_[i].truth);
    if (verdict.outcome == Outcome::Unchecked) continue;
    trace.push_back({points_[i].inputs, bits ? value_text(result_format_, got) : "unwritten",
                     bits ? finite_error(verdict.error) : std::nullopt,
                     !bits || (verdict.outcome == Outcome::Broken && rule.binds())});
  }
  return trace;
}

}  // namespace clgauge
