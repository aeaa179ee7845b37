#include "harness/inputs/sampler.hpp"

#include <algorithm>

#include "harness/inputs/extended.hpp"
#include "harness/inputs/special_values.hpp"

namespace clgauge {
namespace {

// Keep the streams of one seed apart.
constexpr std::uint64_t kEverydayStream = std::uint64_t{1} << 62U;
constexpr std::uint64_t kRangeStream = std::uint64_t{1} << 63U;

}  // namespace

// With 64 bits, so that a double's low bits are random too.
Bits uniform(const Format& format, const Interval& range, Random& random) {
  return format.encode(extended_between(range.low, range.high, random.bits() * 0x1p-64L));
}

// Uniform in value favours the large end; uniform in bit pattern favours the small.
Bits between_ordinals(const Format& format, std::int64_t first, std::int64_t last, Random& random) {
  const Interval values{format.decode(format.at_ordinal(first)),
                        format.decode(format.at_ordinal(last))};
  if (random.coin() && values.bounded() && values.low != values.high)
    return uniform(format, values, random);
  return format.at_ordinal(random.between(first, last));
}

Sampler::Sampler(const Function& function, const Format& type, std::uint64_t seed, HardPlaces hard)
    : function_(function), type_(type), seed_(seed), hard_(std::move(hard)) {
  for (std::size_t i = 0; i < function.arity(); ++i) {
    specials_[i] = special_values(function.operand_format(i, type), type);
  }
}

Operands Sampler::sample(std::uint64_t index) const {
  using enum Source;
  constexpr std::array kInTurn{AnyBits, Everyday, Region, Moderate, AnyBits, Region, NearHard};
  constexpr std::array kMixed{AnyBits, Everyday, Moderate, Moderate, Region, NearHard, Special};
  Random random(seed_, index);
  const std::uint64_t turn = index / kLaneGroup % (kInTurn.size() + 1);
  return draw(turn == 0 ? random.one_of(kMixed) : kInTurn[turn - 1], random);
}

Operands Sampler::everyday(std::uint64_t index) const {
  Random random(seed_, kEverydayStream + index);
  return draw(Source::Everyday, random);
}

Bits Sampler::within(const Interval& range, std::uint64_t index, std::size_t position) const {
  Random random(seed_, kRangeStream + index * kMaxArity + position);
  return between_ordinals(type_, type_.ordinal(type_.encode(range.low)),
                          type_.ordinal(type_.encode(range.high)), random);
}

Operands Sampler::draw(Source source, Random& random) const {
  if (source == Source::Region && !hard_.regions.empty()) return draw_in_region(random);
  if (source == Source::NearHard) return draw_near_hard(random);
  Operands operands{};
  for (std::size_t i = 0; i < function_.arity(); ++i)
    operands[i] = draw_argument(source, i, random);
  return operands;
}

Bits Sampler::draw_argument(Source source, std::size_t position, Random& random) const {
  const Format& format = function_.operand_format(position, type_);
  if (source == Source::Everyday) return uniform(format, function_.everyday[position], random);
  if (source == Source::Special) return random.one_of(specials_[position]);
  if (&format == &kInt) {
    const std::int64_t reach = std::int64_t{1}
                               << random.between(1, source == Source::AnyBits ? 31 : 8);
    return kInt.at_ordinal(random.between(-reach, reach - 1));
  }
  if (source == Source::AnyBits) return random.bits() & format.all_bits();
  // Magnitudes from 2^-precision to 2^precision and a little more, where most algorithms branch.
  const std::int64_t reach = std::int64_t{format.precision * 4 / 3} << (format.precision - 1);
  const Bits one = format.encode(random.coin() ? 1 : -1);
  return one + random.between(-reach, reach);
}

Operands Sampler::draw_in_region(Random& random) const {
  const Region& region = random.one_of(hard_.regions);
  Operands operands = region.fixed;
  for (std::size_t i = 0; i < function_.arity(); ++i) {
    const Format& format = function_.operand_format(i, type_);
    operands[i] = i == region.position
                      ? between_ordinals(format, region.first_ordinal, region.last_ordinal, random)
                      : jiggled(format, operands[i], random);
  }
  return operands;
}

// Near a hard point; or, for several arguments, related so that they cancel or divide evenly.
Operands Sampler::draw_near_hard(Random& random) const {
  Operands operands{};
  const bool related = function_.arity() > 1 && function_.signature.operands[1].is_same();
  if (!hard_.points.empty() && (!related || random.between(0, 3) == 0)) {
    operands = random.one_of(hard_.points);
  } else {
    operands = draw(random.coin() ? Source::Moderate : Source::AnyBits, random);
    const Call call = function_.call(operands, type_);
    if (function_.arity() == 3) {
      operands[2] = type_.encode(extended_product<Real>(-Real{call.x()}, call.y()));
    } else if (related && random.coin()) {
      const Real halves = static_cast<Real>(random.coin() ? 2 : random.between(1, 600)) / 2;
      operands[0] = type_.encode(std::copysign(halves * call.y(), call.x()));
    } else if (related) {
      operands[1] = type_.encode(static_cast<Real>(random.between(-80, 80)) / 2);
      return operands;
    }
  }
  operands[0] = jiggled(type_, operands[0], random);
  return operands;
}

// Often not at all, and at most through half of the significand.
Bits Sampler::jiggled(const Format& format, Bits bits, Random& random) const {
  if (&format == &kInt) return bits;
  const std::int64_t reach = (std::int64_t{1} << random.between(0, type_.precision / 2)) - 1;
  return neighbour(format, bits, random.between(-reach, reach));
}

}  // namespace clgauge
