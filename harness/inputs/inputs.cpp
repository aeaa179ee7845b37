#include "harness/inputs/inputs.hpp"

#include <algorithm>

#include "harness/inputs/special_values.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kEverydayCount = 8 * kLaneGroup;

// Drawing a sample costs more than judging it. So beyond the first million or so, each lane group
// is drawn once for a whole tile, and varied in the lower half of its significands.
constexpr std::uint64_t kFirstVaried = 1366 * kTileSize;

std::uint64_t drawn_for(std::uint64_t index) {
  if (index < kFirstVaried) return index;
  return kFirstVaried + (index - kFirstVaried) / kTileSize * kLaneGroup + index % kLaneGroup;
}

// Reorders and pads the list so that each lane group has a single second argument.
std::vector<Operands> grouped_by_second(std::vector<Operands> list) {
  std::ranges::stable_sort(list, {}, [](const Operands& operands) { return operands[1]; });
  std::vector<Operands> grouped;
  for (std::size_t i = 0; i < list.size(); ++i) {
    grouped.push_back(list[i]);
    if (i + 1 < list.size() && list[i + 1][1] == list[i][1]) continue;
    while (grouped.size() % kLaneGroup != 0) grouped.push_back(list[i]);
  }
  return grouped;
}

}  // namespace

// An argument that a function forbids could spoil the lanes beside it, so none is ever passed.
std::optional<Interval> range_of(const Function& function, const Format& format,
                                 const InputSettings& settings) {
  const double limit = function.largest_argument;
  if (format.is_integer() || (!settings.range && limit == kInfinity)) return std::nullopt;
  const auto [low, high] = settings.range.value_or(std::array{-limit, limit});
  return Interval{format.round(std::max(low, -limit), Rounding::Up),
                  format.round(std::min(high, limit), Rounding::Down)};
}

Ordinals ordinals_within(const Format& format, const std::optional<Interval>& range) {
  if (range)
    return {format.ordinal(format.encode(range->low)), format.ordinal(format.encode(range->high))};
  // The upper half of ulong has the negative ordinals.
  if (format.kind == Format::Kind::Unsigned && &format != &kUlong)
    return {0, format.ordinal(format.all_bits())};
  const auto last = static_cast<std::int64_t>(format.all_bits() / 2);
  return {-last - 1, last};
}

Inputs::Inputs(const Function& function, const Format& type, const InputSettings& settings)
    : Inputs(function, type, settings, find_hard_places(function, type)) {}

Inputs::Inputs(const Function& function, const Format& type, const InputSettings& settings,
               const HardPlaces& hard)
    : function_(function),
      type_(type),
      range_(range_of(function, type, settings)),
      sampler_(function, type, settings.seed, hard) {
  for (std::size_t i = 0; i < function.arity(); ++i) {
    const Interval& everyday = function.everyday[i];
    stand_in_[i] =
        function.operand_format(i, type).encode(std::lerp(everyday.low, everyday.high, 0.6L));
  }
  const Ordinals all = ordinals(0);
  if (all.first > all.last) return;
  if (function.arity() == 1 && all.span() < settings.samples) {
    size_ = enumeration_.emplace(type, all.first, all.span() + 1).size();
    return;
  }
  list_fixed(hard);
  size_ = fixed_.size() + settings.samples;
}

void Inputs::list_fixed(const HardPlaces& hard) {
  fixed_ = special_combinations(sampler_.specials());
  fixed_.insert(fixed_.end(), hard.points.begin(), hard.points.end());
  if (range_) {
    for (const Real end : {range_->low, range_->high}) {
      Operands operands = stand_in_;
      for (std::size_t i = 0; i < function_.arity(); ++i) {
        if (&function_.operand_format(i, type_) == &type_) operands[i] = type_.encode(end);
      }
      fixed_.push_back(operands);
    }
    for (std::size_t i = 0; i < function_.arity(); ++i) {
      std::erase_if(fixed_, [&](const Operands& operands) { return !in_range(operands, i); });
    }
  }
  if (function_.signature.scalar_second) fixed_ = grouped_by_second(std::move(fixed_));
}

Ordinals Inputs::ordinals(std::size_t position) const {
  const Format& format = function_.operand_format(position, type_);
  return ordinals_within(format, format.is_integer() ? std::nullopt : range_);
}

void Inputs::append(const std::vector<Operands>& groups) {
  appended_.insert(appended_.end(), groups.begin(), groups.end());
  size_ = (size_ + kLaneGroup - 1) / kLaneGroup * kLaneGroup + groups.size();
}

bool Inputs::in_range(const Operands& operands, std::size_t position) const {
  return !range_ || &function_.operand_format(position, type_) == &kInt ||
         range_->contains(type_.decode(operands[position]));
}

Operands Inputs::sample(std::uint64_t index) const {
  Operands operands = sampler_.sample(index);
  for (std::size_t i = 0; i < function_.arity(); ++i) {
    if (!in_range(operands, i)) operands[i] = sampler_.within(*range_, index, i);
  }
  const std::size_t lane = index % kLaneGroup;
  if (function_.signature.scalar_second && lane != 0) operands[1] = sample(index - lane)[1];
  return operands;
}

Operands Inputs::variation(Operands drawn, std::uint64_t index) const {
  if (index < kFirstVaried || index % kTileSize < kLaneGroup) return drawn;
  const Bits lower_half = (Bits{1} << (type_.precision / 2)) - 1;
  Operands varied = drawn;
  for (std::size_t i = 0; i < function_.arity(); ++i) {
    if (function_.signature.operands[i] == Operand::Integer ||
        (i == 1 && function_.signature.scalar_second))
      continue;
    varied[i] ^= scramble(index * kMaxArity + i) & lower_half;
    if (range_ && !in_range(varied, i)) varied[i] = drawn[i];
  }
  return varied;
}

Operands Inputs::at(std::uint64_t index) const {
  if (enumeration_) {
    std::array<std::byte, sizeof(Bits)> column{};
    enumeration_->fill(index, 1, column.data());
    return {type_.load(column.data(), 0)};
  }
  if (index < fixed_.size()) return fixed_[index];
  if (index < size_ && size_ - index <= appended_.size())
    return appended_[appended_.size() - (size_ - index)];
  return variation(sample(drawn_for(index)), index);
}

void Inputs::fill(std::uint64_t first_index, std::size_t count,
                  const WritableColumns& columns) const {
  if (enumeration_) return enumeration_->fill(first_index, count, columns[0]);
  std::array<Operands, kLaneGroup> drawn{};
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t index = first_index + i;
    if (index < kFirstVaried || index + appended_.size() >= size_) {
      store(columns, i, at(index));
      continue;
    }
    Operands& of_lane = drawn[index % kLaneGroup];
    if (i < kLaneGroup || index % kTileSize < kLaneGroup) of_lane = sample(drawn_for(index));
    store(columns, i, variation(of_lane, index));
  }
}

Operands Inputs::stand_in_for(const Operands& operands) const {
  // Other lanes may need a shared y, and with x = 0 any finite y is harmless.
  const bool keeps_y =
      function_.signature.scalar_second && std::isfinite(function_.call(operands, type_).y());
  return keeps_y ? Operands{0, operands[1]} : stand_in_;
}

Operands Inputs::load(const OperandColumns& columns, std::size_t position) const {
  Operands operands{};
  for (std::size_t i = 0; i < function_.arity(); ++i) {
    operands[i] = function_.operand_format(i, type_).load(columns[i], position);
  }
  return operands;
}

void Inputs::store(const WritableColumns& columns, std::size_t position,
                   const Operands& operands) const {
  for (std::size_t i = 0; i < function_.arity(); ++i) {
    function_.operand_format(i, type_).store(columns[i], position, operands[i]);
  }
}

std::vector<Operands> Inputs::everyday() const {
  std::vector<Operands> list;
  for (std::size_t i = 0; i < kEverydayCount; ++i) {
    list.push_back(sampler_.everyday(i));
    if (function_.signature.scalar_second) list[i][1] = list[i - i % kLaneGroup][1];
  }
  return list;
}

}  // namespace clgauge
