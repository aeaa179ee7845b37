#include "harness/inputs/operand_sampler.hpp"

#include <algorithm>

#include "harness/inputs/special_values.hpp"

namespace clgauge {
namespace {

struct Exponents {
  int low;
  int high;
};

// Those of the format's values, and a little beyond.
Exponents exponents_of(const Format& format) {
  if (format.is_integer()) return {-2, static_cast<int>(8 * format.bytes)};
  return {format.min_exponent - format.precision - 1, format.max_exponent + 1};
}

// Integers wrap around, and floating values stop at the largest.
Bits moved(const Format& format, Bits bits, std::int64_t steps) {
  if (format.is_integer()) return (bits + steps) & format.all_bits();
  return std::isfinite(format.decode(bits)) ? neighbour(format, bits, steps) : bits;
}

// The value of `format` next to `value` toward zero, or the point halfway to the one after it.
Real near_tie(const Format& format, Real value, bool halfway) {
  const Real step = format.ulp(value);
  return (std::trunc(value / step) + (halfway ? std::copysign(0.5L, value) : 0)) * step;
}

}  // namespace

OperandSampler::OperandSampler(const Overload& overload, const InputSettings& settings)
    : overload_(overload), seed_(settings.seed) {
  for (std::size_t i = 0; i < overload.operands.size(); ++i) {
    const Format& format = *overload.operands[i].format;
    ordinals_.push_back(ordinals_within(format, range_of(*overload.function, format, settings)));
    std::vector<Bits>& values = specials_.emplace_back(special_values(format, *overload.type));
    if (overload.family() == Family::Conversion)
      add_conversion_edges(values, format, *overload.results[0].format);
    std::erase_if(values, [&](Bits bits) { return !in_range(i, bits); });
    if (values.empty()) values.push_back(format.at_ordinal(ordinals_[i].first));
  }
}

bool OperandSampler::range_is_empty() const {
  return std::ranges::any_of(ordinals_, [](const Ordinals& of) { return of.first > of.last; });
}

bool OperandSampler::in_range(std::size_t position, Bits bits) const {
  return ordinals_[position].contains(overload_.operands[position].format->ordinal(bits));
}

Operands OperandSampler::everyday(std::uint64_t index) const {
  Random random(seed_, index);
  return draw(Source::Everyday, random, random);
}

Operands OperandSampler::sample(std::uint64_t index, std::uint64_t attempt) const {
  using enum Source;
  constexpr std::array kSources{AnyBits, Everyday, Scaled, Scaled, NearTie, NearSpecial, Related};
  constexpr std::array kOfGroup{AnyBits, Everyday,    Scaled,  Scaled,
                                NearTie, NearSpecial, Related, Mixed};
  const std::uint64_t seed = seed_ + scramble(attempt);
  Random random(seed, index);
  Random of_group(~seed, index / (overload_.mixes_lanes() ? overload_.width : kLaneGroup));
  const Source source = of_group.one_of(kOfGroup);
  if (source == Mixed) {
    const Random own(random.bits(), 0);
    return draw(random.one_of(kSources), random, own);
  }
  return draw(source, random, overload_.mixes_lanes() ? of_group : Random(random.bits(), 0));
}

Operands OperandSampler::draw(Source source, Random& random, Random shared) const {
  Operands operands{};
  for (std::size_t i = 0; i < overload_.operands.size(); ++i) {
    const Format& format = *overload_.operands[i].format;
    // Equal or nearly so, where comparisons turn and differences cancel.
    const bool follows_x =
        source == Source::Related && i > 0 && &format == overload_.operands[0].format;
    operands[i] = follows_x ? moved(format, operands[0], random.between(-2, 2))
                            : draw_operand(source, i, random, shared);
    if (!in_range(i, operands[i]))
      operands[i] = between_ordinals(format, ordinals_[i].first, ordinals_[i].last, random);
  }
  return operands;
}

Bits OperandSampler::draw_operand(Source source, std::size_t position, Random& random,
                                  Random& shared) const {
  const Format& format = *overload_.operands[position].format;
  if (source == Source::AnyBits) return random.bits() & format.all_bits();
  if (source == Source::Everyday)
    return uniform(format, overload_.function->everyday[position], random);
  if (source == Source::NearSpecial) {
    const std::int64_t steps = random.between(-1, 1);
    return moved(format, random.one_of(specials_[position]), steps);
  }
  const Real value = scaled(format, random, shared);
  if (source != Source::NearTie || overload_.family() != Family::Conversion)
    return format.encode(value);
  const Real tie = near_tie(*overload_.results[0].format, value, random.coin());
  return moved(format, format.encode(tie), random.between(-1, 1));
}

// Of any magnitude that both the operand and a conversion's result can hold, or a moderate one.
// Lanes that mix get like magnitudes, and mostly like signs.
Real OperandSampler::scaled(const Format& format, Random& random, Random& shared) const {
  Exponents range = exponents_of(format);
  const bool converts = overload_.family() == Family::Conversion;
  if (converts || (!format.is_integer() && shared.coin())) {
    const Exponents other = converts ? exponents_of(*overload_.results[0].format)
                                     : Exponents{-format.precision, format.precision};
    range = {std::max(range.low, other.low), std::min(range.high, other.high)};
  }
  const bool negative =
      format.kind != Format::Kind::Unsigned &&
      shared.coin() != (random.between(0, static_cast<std::int64_t>(overload_.width)) == 0);
  const Real magnitude = std::ldexp(static_cast<Real>(random.bits()),
                                    static_cast<int>(shared.between(range.low, range.high)) - 64);
  return negative ? -magnitude : magnitude;
}

}  // namespace clgauge
