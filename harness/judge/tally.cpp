#include "harness/judge/tally.hpp"

#include <algorithm>

#include "harness/inputs/sampler.hpp"
#include "harness/lists.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kSampleSize = 64;

std::uint64_t position_of(const Witness& witness) { return 2 * witness.index + witness.result; }
std::uint64_t lottery_ticket(const Witness& witness) { return scramble(position_of(witness)); }

void add_to(Failures::OfSymptom& symptom, std::uint64_t count, const Witness& first) {
  if (count == 0) return;
  if (symptom.count == 0 || position_of(first) < position_of(symptom.first)) symptom.first = first;
  symptom.count += count;
}

}  // namespace

Symptom symptom_of(const Format& format, double got, Real truth, bool subnormal) {
  if (std::isnan(got) || std::isnan(truth)) return Symptom::Nan;
  if (got == 0 && !format.is_integer() && std::fabs(truth) <= format.min_subnormal / Real{2} &&
      (truth == 0 || std::signbit(got) != std::signbit(truth)))
    return Symptom::ZeroSign;
  return subnormal ? Symptom::Subnormal : Symptom::Value;
}

bool Witness::is_worse_than(const Witness& other) const {
  if (error != other.error) return error > other.error;
  return exists() && position_of(*this) < position_of(other);
}

void Failures::Extent::include(double from, double to) {
  low = std::min(low, from);
  high = std::max(high, to);
}

void Failures::add(const Witness& witness, Symptom symptom, const Call& call) {
  add_to(symptoms_[static_cast<std::size_t>(symptom)], 1, witness);
  add_to_sample(witness);
  lane_group_positions_ |= std::uint64_t{1} << (witness.index % kLaneGroup);
  for (std::size_t i = 0; i < kMaxArity; ++i) {
    const double argument = call.arguments[i];
    some_argument_is_nan_ |= std::isnan(argument);
    values_[i].include(argument, argument);
    magnitudes_[i].include(std::fabs(argument), std::fabs(argument));
  }
}

void Failures::add_to_sample(const Witness& witness) {
  if (sample_.size() == kSampleSize) {
    if (lottery_ticket(witness) > lottery_ticket(sample_.front())) return;
    std::ranges::pop_heap(sample_, {}, lottery_ticket);
    sample_.pop_back();
  }
  sample_.push_back(witness);
  std::ranges::push_heap(sample_, {}, lottery_ticket);
}

void Failures::merge(const Failures& other) {
  for (std::size_t i = 0; i < kSymptomCount; ++i) {
    add_to(symptoms_[i], other.symptoms_[i].count, other.symptoms_[i].first);
  }
  for (const Witness& witness : other.sample_) add_to_sample(witness);
  lane_group_positions_ |= other.lane_group_positions_;
  some_argument_is_nan_ |= other.some_argument_is_nan_;
  for (std::size_t i = 0; i < kMaxArity; ++i) {
    values_[i].include(other.values_[i].low, other.values_[i].high);
    magnitudes_[i].include(other.magnitudes_[i].low, other.magnitudes_[i].high);
  }
}

std::vector<Witness> Failures::sample() const {
  std::vector<Witness> sorted = sample_;
  std::ranges::sort(sorted, {}, position_of);
  return sorted;
}

std::vector<Witness> Failures::witnesses() const {
  std::vector<Witness> all = sample();
  for (const auto& [count, first] : symptoms_) {
    if (count > 0) add_if_new(all, first);
  }
  return all;
}

std::vector<std::size_t> Failures::lanes(std::size_t width) const {
  std::vector<std::size_t> failing;
  for (std::size_t lane = 0; lane < width; ++lane) {
    for (std::size_t position = lane; position < kLaneGroup; position += width) {
      if ((lane_group_positions_ >> position & 1U) == 0) continue;
      failing.push_back(lane);
      break;
    }
  }
  return failing;
}

void Records::keep_worse(const Records& other) {
  if (other.largest_error.is_worse_than(largest_error)) largest_error = other.largest_error;
  if (other.worst_failure.is_worse_than(worst_failure)) worst_failure = other.worst_failure;
}

void Records::keep_milder(const Records& other) {
  if (largest_error.is_worse_than(other.largest_error)) largest_error = other.largest_error;
  if (worst_failure.is_worse_than(other.worst_failure)) worst_failure = other.worst_failure;
}

void Tally::merge(const Tally& other) {
  checked += other.checked;
  failed += other.failed;
  beyond_bound += other.beyond_bound;
  audited += other.audited;
  records.keep_worse(other.records);
  failures.merge(other.failures);
}

}  // namespace clgauge
