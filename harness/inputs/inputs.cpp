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

Bits noise(std::uint64_t index, std::size_t position) {
  return scramble(index * kMaxArity + position);
}

// Fills a tile's column from its first lane group.
template <class Word>
[[gnu::always_inline]] inline void vary_words(std::byte* column, std::uint64_t first_index,
                                              std::size_t position, Bits varied_bits) {
  std::array<Word, kLaneGroup> drawn{};
  std::memcpy(drawn.data(), column, sizeof drawn);
  for (std::size_t group = kLaneGroup; group < kTileSize; group += kLaneGroup) {
    for (std::size_t lane = 0; lane < kLaneGroup; ++lane) {
      const Bits flipped = noise(first_index + group + lane, position) & varied_bits;
      const auto varied = static_cast<Word>(drawn[lane] ^ flipped);
      std::memcpy(column + (group + lane) * sizeof varied, &varied, sizeof varied);
    }
  }
}

// Only AVX-512 multiplies vectors of 64 bits, and that makes this several times faster.
#ifdef __x86_64__
template <class Word, class... Arguments>
[[gnu::target("avx512dq,avx512vl,avx512bw")]] void vary_in_vectors(Arguments... arguments) {
  vary_words<Word>(arguments...);
}
#endif

template <class Word, class... Arguments>
void vary(Arguments... arguments) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw")) return vary_in_vectors<Word>(arguments...);
#endif
  vary_words<Word>(arguments...);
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
  if (function_.signature.has_scalar_second()) fixed_ = grouped_by_second(std::move(fixed_));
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
  if (function_.signature.has_scalar_second() && lane != 0) operands[1] = sample(index - lane)[1];
  return operands;
}

Bits Inputs::varied_bits(std::size_t position) const {
  const bool stays = function_.signature.operands[position].format == &kInt ||
                     (position == 1 && function_.signature.has_scalar_second());
  return stays ? 0 : (Bits{1} << (type_.precision / 2)) - 1;
}

Operands Inputs::variation(Operands drawn, std::uint64_t index) const {
  if (index < kFirstVaried || index % kTileSize < kLaneGroup) return drawn;
  Operands varied = drawn;
  for (std::size_t i = 0; i < function_.arity(); ++i) {
    varied[i] ^= noise(index, i) & varied_bits(i);
    if (!in_range(varied, i)) varied[i] = drawn[i];
  }
  return varied;
}

Operands Inputs::at(std::uint64_t index) const {
  if (enumeration_) return {type_.at_ordinal(enumeration_->ordinal(index))};
  if (index < fixed_.size()) return fixed_[index];
  if (index < size_ && size_ - index <= appended_.size())
    return appended_[appended_.size() - (size_ - index)];
  return variation(sample(drawn_for(index)), index);
}

void Inputs::fill(std::uint64_t first_index, std::size_t count,
                  const WritableColumns& columns) const {
  if (enumeration_) return enumeration_->fill(first_index, count, columns[0]);
  const auto [first_varied, end_of_varied] = varied_indices();
  for (std::size_t i = 0; i < count;) {
    const std::uint64_t index = first_index + i;
    if (index >= first_varied && index < end_of_varied && index % kTileSize == 0 &&
        i + kTileSize <= count) {
      fill_varied_tile(index, advanced(columns, i));
      i += kTileSize;
    } else {
      store(columns, i++, at(index));
    }
  }
}

std::array<std::uint64_t, 2> Inputs::varied_indices() const {
  return {kFirstVaried, (size_ - appended_.size()) / kTileSize * kTileSize};
}

void Inputs::fill_drawn(std::uint64_t first_index, const WritableColumns& columns) const {
  const std::uint64_t first_drawn = drawn_for(first_index);
  for (std::size_t lane = 0; lane < kLaneGroup; ++lane)
    store(columns, lane, sample(first_drawn + lane));
}

void Inputs::fill_varied_tile(std::uint64_t first_index, const WritableColumns& columns) const {
  fill_drawn(first_index, columns);
  for (std::size_t position = 0; position < function_.arity(); ++position) {
    const Format& format = function_.operand_format(position, type_);
    std::byte* const column = columns[position];
    const Bits varied = varied_bits(position);
    if (format.bytes == 8) vary<std::uint64_t>(column, first_index, position, varied);
    if (format.bytes == 4) vary<std::uint32_t>(column, first_index, position, varied);
    if (format.bytes == 2) vary<std::uint16_t>(column, first_index, position, varied);
    for (std::size_t i = kLaneGroup; range_ && varied != 0 && i < kTileSize; ++i) {
      if (!range_->contains(type_.decode(format.load(column, i))))
        format.store(column, i, format.load(column, i % kLaneGroup));
    }
  }
}

Operands Inputs::stand_in_for(const Operands& operands) const {
  // Other lanes may need a shared y, and with x = 0 any finite y is harmless.
  const bool keeps_y =
      function_.signature.has_scalar_second() && std::isfinite(function_.call(operands, type_).y());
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
    if (function_.signature.has_scalar_second()) list[i][1] = list[i - i % kLaneGroup][1];
  }
  return list;
}

}  // namespace clgauge
