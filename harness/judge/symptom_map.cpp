#include "harness/judge/symptom_map.hpp"

#include <algorithm>
#include <numbers>

#include "reference/formatting.hpp"

namespace clgauge {

std::string_view name_of(Symptom symptom) {
  constexpr std::array<std::string_view, kSymptomCount> kNames{"unwritten", "zero-sign", "nan",
                                                               "subnormal", "value"};
  return kNames.at(static_cast<std::size_t>(symptom));
}

Symptom symptom_of(const Format& format, double got, Real truth, bool subnormal) {
  if (std::isnan(got) || std::isnan(truth)) return Symptom::Nan;
  if (got == 0 && !format.is_integer() && std::fabs(truth) <= format.min_subnormal / Real{2} &&
      (truth == 0 || std::signbit(got) != std::signbit(truth)))
    return Symptom::ZeroSign;
  return subnormal ? Symptom::Subnormal : Symptom::Value;
}

Real relative_error(const Format& format, Real got, Real truth) {
  const Real limit = 2 * Real{format.max_finite};
  truth = std::clamp(truth, -limit, limit);
  return std::fabs(std::clamp(got, -limit, limit) - truth) /
         std::max<Real>(std::fabs(truth), format.is_integer() ? 1 : format.min_normal);
}

int size_of(const Format& format, Real relative_error) {
  const auto scaled = static_cast<double>(std::min<Real>(relative_error, kLargestError));
  return scaled > 0 ? std::max(std::ilogb(scaled * std::numbers::sqrt2), -format.precision)
                    : -format.precision;
}

std::optional<int> size_of(Symptom symptom, const Format& format, Real got, Real truth) {
  return has_size(symptom) ? std::optional(size_of(format, relative_error(format, got, truth)))
                           : std::nullopt;
}

void SymptomMap::add(std::size_t result, Symptom symptom, std::span<const double> arguments,
                     std::optional<int> size, std::uint64_t count) {
  Key key{static_cast<std::uint8_t>(result), symptom, kMaxArity, 0};
  if (arguments.empty()) cells_[key].include({count, size});
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    key.argument = static_cast<std::uint8_t>(i);
    key.zone = zone_of(arguments[i]);
    cells_[key].include({count, size});
  }
}

void SymptomMap::add(std::size_t result, const Format& format, std::span<const double> arguments,
                     Real got, Real truth, bool subnormal) {
  const Symptom symptom = symptom_of(format, static_cast<double>(got), truth, subnormal);
  add(result, symptom, arguments, size_of(symptom, format, got, truth));
}

void SymptomMap::merge(const SymptomMap& other) {
  for (const auto& [key, cell] : other.cells_) cells_[key].include(cell);
}

std::uint64_t SymptomMap::count(Symptom symptom) const {
  std::uint64_t total = 0;
  for (const auto& [key, cell] : cells_) {
    if (key.symptom == symptom && key.argument % kMaxArity == 0) total += cell.count;
  }
  return total;
}

std::vector<PlacedSymptom> SymptomMap::list(std::string_view prefix) const {
  std::vector<PlacedSymptom> all;
  all.reserve(cells_.size());
  for (const auto& [key, cell] : cells_) {
    all.push_back(
        {formatted("{}{}{}", prefix, key.result == 1 ? "second " : "", name_of(key.symptom)),
         key.argument == kMaxArity
             ? Place{}
             : Place{Place::Axis::Argument, {"xyz"[key.argument]}, key.zone, key.zone},
         cell.count, cell.size});
  }
  return all;
}

}  // namespace clgauge
