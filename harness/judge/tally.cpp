#include "harness/judge/tally.hpp"

#include <algorithm>

#include "harness/base/lists.hpp"
#include "harness/inputs/sampler.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kSampleSize = 64;

// Stands for a failure that was only counted, since an earlier one is known.
constexpr Witness kLaterFailure{.index = std::uint64_t{1} << 62U};

std::uint64_t position_of(const Witness& witness) { return 2 * witness.index + witness.result; }

std::pair<bool, std::uint64_t> lottery_ticket(const Witness& witness) {
  return {witness.index >= kFullySampledInputs, scramble(position_of(witness))};
}

UlpError quiet_below(const Witness& record, std::uint64_t first_index) {
  if (record.index < first_index) return next_error_step(record.error);
  return record.error - 2 * (next_error_step(record.error) - record.error);
}

}  // namespace

bool Witness::is_worse_than(const Witness& other) const {
  if (error != other.error) return error > other.error;
  return exists() && position_of(*this) < position_of(other);
}

void Failures::add(const Witness& witness, Symptom symptom, const Call& call) {
  add_count(symptom, 1, witness);
  add_to_sample(witness);
  lane_group_positions_ |= std::uint64_t{1} << (witness.index % kLaneGroup);
  for (std::size_t i = 0; i < kMaxArity; ++i) extents_[i].include(call.arguments[i]);
}

void Failures::add_count(Symptom symptom, std::uint64_t count, const Witness& first) {
  if (count == 0) return;
  OfSymptom& known = symptoms_[static_cast<std::size_t>(symptom)];
  if (known.count == 0 || position_of(first) < position_of(known.first)) known.first = first;
  known.count += count;
}

void Failures::add_familiar(Symptom symptom, std::uint64_t count) {
  add_count(symptom, count, kLaterFailure);
}

void Failures::add_places(std::uint64_t positions, const Extents& extents) {
  lane_group_positions_ |= positions;
  for (std::size_t i = 0; i < kMaxArity; ++i) extents_[i].include(extents[i]);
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
    add_count(static_cast<Symptom>(i), other.symptoms_[i].count, other.symptoms_[i].first);
  }
  for (const Witness& witness : other.sample_) add_to_sample(witness);
  add_places(other.lane_group_positions_, other.extents_);
}

FamiliarFailures Failures::familiar(std::uint64_t first_index) const {
  FamiliarFailures familiar{.extents = extents_};
  if (sample_.size() < kSampleSize || sample_.front().index >= kFullySampledInputs ||
      lane_group_positions_ != kAllLaneGroupPositions)
    return familiar;
  for (std::size_t i = 0; i < kSymptomCount; ++i) {
    if (symptoms_[i].count > 0 && symptoms_[i].first.index < first_index)
      familiar.symptoms |= 1U << i;
  }
  return familiar;
}

bool Failures::agrees_with(const Failures& other) const {
  return std::ranges::equal(symptoms_, other.symptoms_, [](const OfSymptom& a, const OfSymptom& b) {
    return a.count == b.count && (a.first == b.first || a.first == kLaterFailure);
  });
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

QuietErrors Records::quiet_errors(const Rule& rule, std::uint64_t first_index) const {
  const UlpError measured = quiet_below(largest_error, first_index);
  if (!rule.binds()) return {measured, measured, true};
  if (std::isinf(worst_failure.error))
    return {measured, measured, worst_failure.index < first_index};
  return {measured, std::min(measured, quiet_below(worst_failure, first_index)), false};
}

void Records::keep_worse(const Records& other) {
  if (other.largest_error.is_worse_than(largest_error)) largest_error = other.largest_error;
  if (other.worst_failure.is_worse_than(worst_failure)) worst_failure = other.worst_failure;
}

void Records::keep_milder(const Records& other) {
  if (largest_error.is_worse_than(other.largest_error)) largest_error = other.largest_error;
  if (worst_failure.is_worse_than(other.worst_failure)) worst_failure = other.worst_failure;
}

void DisputeTally::merge(const DisputeTally& other) {
  if (other.count == 0) return;
  if (count == 0 || position_of(other.first) < position_of(first)) first = other.first;
  count += other.count;
}

void Tally::merge(const Tally& other) {
  checked += other.checked;
  failed += other.failed;
  beyond_bound += other.beyond_bound;
  audited += other.audited;
  records.keep_worse(other.records);
  failures.merge(other.failures);
  map.merge(other.map);
  for (std::size_t i = 0; i < disputes.size(); ++i) disputes[i].merge(other.disputes[i]);
}

std::vector<Records> records_of(std::span<const Tally> tallies) {
  std::vector<Records> records(tallies.size());
  std::ranges::transform(tallies, records.begin(), &Tally::records);
  return records;
}

}  // namespace clgauge
