// The screen for one number type `V`: loops over a tile.
#pragma once

#include <memory>

#include "reference/screen/approximator.hpp"
#include "reference/screen/exponentials.hpp"
#include "reference/screen/screen.hpp"
#include "reference/screen/sieve.hpp"

namespace clgauge::screen {

template <int lanes>
std::unique_ptr<Screen> make_vector_screen(const Function& result, const Format& type);

Margins margins_of(Accuracy accuracy, const Format& type, const Format& result);
// Indexed by bit pattern.
const double* all_halves();

template <class V>
class TileScreen final : public Screen {
  using Table = Approximations<V>;

 public:
  TileScreen(const Function& function, const Format& type)
      : TileScreen(function, type, approximator_for(function, type)) {}

  void load(const OperandColumns& operands) override {
    for (std::size_t i = 0; i < function_.arity(); ++i) {
      widen(function_.operand_format(i, type_), operands[i], tile_.arguments[i]);
    }
    approximator_.run(tile_, function_, type_);
    edges_ = {};
    if (function_.arity() == 1 && &type_ == &kFloat && !may_hold_edge(operands[0])) return;
    edges_ = any_argument([&](V magnitude, std::size_t i) {
      const auto nan_ignored = Table::is_nan(magnitude) && !Table::is_nan(truth(i));
      return magnitude == 0 || magnitude == 1 || magnitude == kInfinity || nan_ignored;
    });
  }

  Sifted sift(const Rule& rule, const std::byte* results, const QuietErrors& quiet) override {
    Sifted sifted;
    if (rule.magnitudes.high < kInfinity) {
      const auto low = static_cast<double>(rule.magnitudes.low);
      const auto high = static_cast<double>(rule.magnitudes.high);
      sifted.unchecked = any_argument(
          [&](V magnitude, std::size_t) { return magnitude < low || magnitude > high; });
    }
    TileMask open = ~(edges_ | sifted.unchecked);

    // Every bound in ulps admits the nearest float, and most results are just that.
    if (&rule.result_format() == &kFloat && !rule.rounds_once() &&
        quiet.permitted > 0.5 + margins().slack) {
      sifted.permitted = open & runs_of_nearest_floats(results);
      open &= ~sifted.permitted;
    }
    if (open.none()) return sifted;

    widen(rule.result_format(), results, got_);
    for (std::size_t i = 0; scaled_ && i < kTileSize; i += Lanes<V>::kCount)
      Lanes<V>::store(&got_[i], Lanes<V>::load(&got_[i]) * Lanes<V>::load(&tile_.scale[i]));
    const Sieve<V> sieve(rule, ends_, static_cast<double>(margins().relative), margins().slack,
                         quiet);
    sifted.permitted |=
        where(open, [&](std::size_t i) { return sieve.clearly_permitted(comparison(i)); });
    open &= ~sifted.permitted;
    if (open.none() || has_excuses(rule)) return sifted;

    const TileMask subnormal =
        any_argument([&](V magnitude, std::size_t) { return magnitude < type_.min_normal; });
    sifted.broken = where(rule.flushes ? open & ~subnormal : open,
                          [&](std::size_t i) { return sieve.clearly_broken(comparison(i)); });
    sifted.nan_mismatches =
        where(sifted.broken, [&](std::size_t i) { return sieve.is_nan_mismatch(comparison(i)); });
    sifted.plain_mismatches =
        where(sifted.broken & ~sifted.nan_mismatches & ~subnormal,
              [&](std::size_t i) { return sieve.is_plain_mismatch(comparison(i)); });
    return sifted;
  }

  [[nodiscard]] TileMask non_finite() const override {
    return any_argument([&](V magnitude, std::size_t i) {
      return !(magnitude < kInfinity && fabs(truth(i)) < ends_.rounds_to_infinity);
    });
  }

  [[nodiscard]] Extent extent(std::size_t position, const TileMask& among) const override {
    V lowest = Table::all(kInfinity);
    V highest = -lowest;
    V nearest_zero = lowest;
    Extent extent;
    extent.has_nan = !where(among, [&](std::size_t i) {
                        const auto counts = Lanes<V>::mask(among.words[i / TileMask::kWordBits] >>
                                                           (i % TileMask::kWordBits));
                        const V value = counts ? argument(position, i) : Table::all(kNan);
                        lowest = value < lowest ? value : lowest;
                        highest = value > highest ? value : highest;
                        nearest_zero = fabs(value) < nearest_zero ? fabs(value) : nearest_zero;
                        return Table::is_nan(value);
                      }).none();
    std::array<std::array<double, Lanes<V>::kCount>, 3> lanes{};
    Lanes<V>::store(lanes[0].data(), lowest);
    Lanes<V>::store(lanes[1].data(), highest);
    Lanes<V>::store(lanes[2].data(), nearest_zero);
    for (std::size_t lane = 0; lane < Lanes<V>::kCount; ++lane) {
      const double low = lanes[0][lane];
      const double high = lanes[1][lane];
      extent.include({low, high, lanes[2][lane], std::max(-low, high)});
    }
    return extent;
  }

  [[nodiscard]] const TileMask& edges() const override { return edges_; }
  [[nodiscard]] Real approximation(std::size_t i) const override {
    if (!scaled_ || tile_.truth[i] == 0) return tile_.truth[i];
    return (Real{tile_.truth[i]} + tile_.remainder[i]) / tile_.scale[i];
  }

 private:
  TileScreen(const Function& function, const Format& type, const Approximator& approximator)
      : Screen(margins_of(approximator.accuracy, type, function.result_format(type))),
        function_(function),
        type_(type),
        approximator_(approximator),
        ends_(range_ends(function.result_format(type))),
        scaled_(&function.result_format(type) == &kDouble) {}

  static Approximator approximator_for(const Function& function, const Format& type) {
    if (&type != &kDouble) return approximator_in<V, keep_as_it_is<V>>(function);
    return Exponentials<V>::approximator(function).value_or(approximator_of_doubles(function));
  }

  static std::uint32_t float_bits(const std::byte* column, std::size_t i) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, column + i * sizeof bits, sizeof bits);
    return bits;
  }

  // Whether any float is zero, one, infinite or a NaN.
  static bool may_hold_edge(const std::byte* floats) {
    constexpr auto kOne = std::bit_cast<std::uint32_t>(1.0F);
    constexpr auto kLargest = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::max());
    std::uint32_t found = 0;
    for (std::size_t i = 0; i < kTileSize; ++i) {
      const std::uint32_t magnitude = float_bits(floats, i) & INT32_MAX;
      found |= magnitude - 1 >= kLargest || magnitude == kOne ? 1 : 0;
    }
    return found != 0;
  }

  // The words of the mask in which every result is the approximation, rounded to nearest.
  [[nodiscard]] TileMask runs_of_nearest_floats(const std::byte* results) const {
    TileMask runs;
    for (std::size_t w = 0; w < TileMask::kWords; ++w) {
      std::uint32_t differences = 0;
      for (std::size_t bit = 0; bit < TileMask::kWordBits; ++bit) {
        const std::size_t i = w * TileMask::kWordBits + bit;
        differences |= std::bit_cast<std::uint32_t>(static_cast<float>(tile_.truth[i])) ^
                       float_bits(results, i);
      }
      runs.words[w] = differences == 0 ? ~std::uint64_t{0} : 0;
    }
    return runs;
  }

  static void widen(const Format& format, const std::byte* from, Column& to) {
    const auto convert = [&](auto stored, auto value_of) {
      for (std::size_t i = 0; i < kTileSize; ++i) {
        std::memcpy(&stored, from + i * sizeof stored, sizeof stored);
        to[i] = value_of(stored);
      }
    };
    const auto as_is = [](double value) { return value; };
    if (&format == &kFloat) return convert(float{}, as_is);
    if (&format == &kDouble) return convert(double{}, as_is);
    if (&format == &kInt) return convert(std::int32_t{}, as_is);
    convert(std::uint16_t{}, [halves = all_halves()](std::uint16_t bits) { return halves[bits]; });
  }

  [[nodiscard]] V argument(std::size_t position, std::size_t i) const {
    return Lanes<V>::load(&tile_.arguments[position][i]);
  }
  [[nodiscard]] V truth(std::size_t i) const { return Lanes<V>::load(&tile_.truth[i]); }
  [[nodiscard]] Comparison<V> comparison(std::size_t i) const {
    return {argument(0, i), truth(i), Lanes<V>::load(&tile_.remainder[i]),
            Lanes<V>::load(&got_[i])};
  }

  template <class Predicate>
  static TileMask where(const TileMask& among, Predicate holds) {
    TileMask mask;
    for (std::size_t w = 0; w < TileMask::kWords; ++w) {
      if (among.words[w] == 0) continue;
      std::uint64_t word = 0;
      for (std::size_t bit = 0; bit < TileMask::kWordBits; bit += Lanes<V>::kCount) {
        word |= Lanes<V>::bits(holds(w * TileMask::kWordBits + bit)) << bit;
      }
      mask.words[w] = word & among.words[w];
    }
    return mask;
  }

  template <class Predicate>
  [[nodiscard]] TileMask any_argument(Predicate holds) const {
    TileMask mask;
    for (std::size_t position = 0; position < function_.arity(); ++position) {
      mask |=
          where(~TileMask{}, [&](std::size_t i) { return holds(fabs(argument(position, i)), i); });
    }
    return mask;
  }

  Columns tile_;
  alignas(64) Column got_{};
  TileMask edges_;
  const Function& function_;
  const Format& type_;
  Approximator approximator_;
  RangeEnds ends_;
  bool scaled_;
};

}  // namespace clgauge::screen
