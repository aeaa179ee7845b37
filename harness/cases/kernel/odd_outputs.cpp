#include "harness/cases/kernel/odd_outputs.hpp"

#include <algorithm>
#include <ranges>

#include "reference/derived.hpp"

namespace clgauge {
namespace {

using evaluator::Address;
using evaluator::Output;

constexpr std::size_t kMostOfEachOddity = 32;
constexpr std::size_t kMostGuesses = 6;

enum Oddity : std::uint8_t { kUnchanged, kNotFinite, kZero, kOutlier, kOddities };

std::span<const Output> outputs_in(const std::vector<Output>& outputs, std::size_t object) {
  return std::ranges::equal_range(outputs, object, {}, [](const Output& output) {
    return evaluator::object_at(output.address);
  });
}

class BufferScan {
 public:
  BufferScan(const KernelModel& model, const Readback& readback, std::size_t argument)
      : before_(model.launch.arguments[argument].bytes),
        readback_(readback),
        after_(readback.buffers[argument]),
        element_(model.program.signature.parameters[argument].element()),
        object_(evaluator::object_of_argument(argument)),
        sample_(outputs_in(model.evaluation.outputs, object_)) {}

  // A few of each kind that is rare in the sample, evenly spread.
  void add_odd_addresses(std::vector<Address>& addresses) {
    if (sample_.empty()) return;
    std::array<std::size_t, kOddities + 1> sampled{};
    for (const Output& output : sample_) {
      const Real number = output.number(bits_at(readback_.buffers, output));
      if (std::isfinite(number)) usual_ = hull(usual_, {number, number});
      ++sampled[oddity_of(output)];
    }
    const std::array<std::vector<std::uint32_t>, kOddities> found = offsets_of_oddities();
    for (std::size_t kind = 0; kind < kOddities; ++kind) {
      const std::size_t count =
          2 * sampled[kind] > sample_.size() ? 0 : std::min(found[kind].size(), kMostOfEachOddity);
      for (std::size_t i = 0; i < count; ++i)
        addresses.push_back(evaluator::address_of(object_) +
                            found[kind][i * found[kind].size() / count]);
    }
  }

 private:
  // kOddities if it has none.
  [[nodiscard]] Oddity oddity_of(const Output& output) const {
    const std::int64_t offset = evaluator::offset_at(output.address);
    if (before_.empty() ? readback_.is_unwritten(element_of(output))
                        : std::memcmp(&before_[offset], &after_[offset], output.type.bytes()) == 0)
      return kUnchanged;
    const Real number = output.number(bits_at(readback_.buffers, output));
    if (!std::isfinite(number)) return kNotFinite;
    if (number == 0) return kZero;
    const Real spread = usual_.high - usual_.low;
    return number < usual_.low - spread || number > usual_.high + spread ? kOutlier : kOddities;
  }

  [[nodiscard]] std::array<std::vector<std::uint32_t>, kOddities> offsets_of_oddities() const {
    std::array<std::vector<std::uint32_t>, kOddities> found;
    const std::vector<evaluator::Leaf> leaves = evaluator::leaves_of(element_);
    for (std::size_t start = 0; !leaves.empty() && start < after_.size(); start += element_.size) {
      for (const evaluator::Leaf& leaf : leaves) {
        const Oddity kind =
            oddity_of({evaluator::address_of(object_) + start + leaf.offset, leaf.scalar, 0, {}});
        if (kind != kOddities)
          found[kind].push_back(static_cast<std::uint32_t>(start + leaf.offset));
      }
    }
    return found;
  }

  const std::vector<std::byte>& before_;
  const Readback& readback_;
  const AlignedBytes& after_;
  const evaluator::DataType& element_;
  std::size_t object_;
  std::span<const Output> sample_;
  Interval usual_{kInfinity, -kInfinity};
};

// Work-items mostly write in order, so it lies between those of the nearest outputs.
std::optional<std::uint32_t> likely_writer(const std::vector<Output>& outputs, Address address) {
  const std::span<const Output> known = outputs_in(outputs, evaluator::object_at(address));
  const auto above = std::ranges::lower_bound(known, address, {}, &Output::address);
  if (above == known.begin() || above == known.end() || above->address == address)
    return std::nullopt;
  const Output& below = above[-1];
  const double share = static_cast<double>(address - below.address) /
                       static_cast<double>(above->address - below.address);
  return std::lround(std::lerp(below.item, above->item, share));
}

void add_evaluation(evaluator::Evaluation& all, evaluator::Evaluation more) {
  const std::size_t before = all.outputs.size();
  std::erase_if(more.outputs, [&](const Output& output) {
    return std::ranges::binary_search(all.outputs, output.address, {}, &Output::address);
  });
  std::ranges::move(more.outputs, std::back_inserter(all.outputs));
  std::ranges::inplace_merge(all.outputs, all.outputs.begin() + static_cast<std::ptrdiff_t>(before),
                             {}, &Output::address);
  all.observed.steering |= more.observed.steering;
  all.observed.written_objects.merge(more.observed.written_objects);
}

}  // namespace

std::optional<KernelModel> with_odd_outputs(const KernelModel& model, const Readback& readback) {
  std::vector<Address> odd;
  for (std::size_t i = 0; !model.is_complete() && i < readback.buffers.size(); ++i)
    BufferScan(model, readback, i).add_odd_addresses(odd);
  const evaluator::Units units(model.program, model.launch);
  std::optional<KernelModel> wider;
  std::set<std::size_t> tried;
  for (std::size_t guess = 0; guess < kMostGuesses; ++guess) {
    evaluator::EvaluationSettings settings = model.evaluation.settings;
    for (const Address address : odd) {
      const auto item = likely_writer((wider ? *wider : model).evaluation.outputs, address);
      if (item && tried.insert(units.unit_of(*item)).second)
        settings.units.insert(units.unit_of(*item));
    }
    if (settings.units.empty()) break;
    if (!wider) wider.emplace(model);
    add_evaluation(wider->evaluation,
                   evaluator::evaluate(model.program, model.launch, model.licence, settings));
  }
  return wider;
}

}  // namespace clgauge
