#include "harness/cases/sweep/error_search.hpp"

#include <algorithm>
#include <numeric>

namespace clgauge {
namespace {

constexpr std::size_t kFindsOfAKind = 16;
constexpr std::size_t kScoutingRoundsPerEffort = 12;
constexpr std::size_t kMostEffort = 16;
// A range starts from this share of the errors that it has to beat, so that few results need a
// second look.
constexpr double kInherited = 0.93;

}  // namespace

void keep_best(std::vector<Find>& finds) {
  std::ranges::stable_sort(finds, std::greater(), &Find::error);
  std::vector<Find> best;
  for (const Find& find : finds) {
    const auto is_same = [&](const Find& other) {
      return other.group[other.lane] == find.group[find.lane];
    };
    if (std::ranges::count(best, find.breaks_rule, &Find::breaks_rule) <
            std::ptrdiff_t{kFindsOfAKind} &&
        std::ranges::none_of(best, is_same))
      best.push_back(find);
  }
  finds = std::move(best);
}

UlpError ErrorSearch::Range::promise() const {
  return std::accumulate(errors.begin(), errors.end(), 0.0);
}

ErrorSearch::ErrorSearch(const Inputs& inputs, const Rules& rules, std::vector<Operands> leads,
                         Random random)
    : inputs_(inputs), rules_(rules), leads_(std::move(leads)), random_(random) {
  for (const Rule& rule : rules) screens_.push_back(make_screen(*rule.function, inputs.type()));
  rounds_left_ = kScoutingRoundsPerEffort;
  scout();
}

// Around one of the sweep's own samples, which know where the function is hard, or around a lead.
ErrorSearch::Range ErrorSearch::scouted_range() {
  const std::int64_t choice = random_.between(0, 15);
  Operands centre = inputs_.sample(random_.bits() >> 8U);
  if (choice == 0 && !leads_.empty()) centre = random_.one_of(leads_);
  if (choice == 1 && !finds_.empty()) {
    const Find& find = random_.one_of(finds_);
    centre = find.group[find.lane];
  }
  Range range;
  range.errors.fill(kInherited * least_promising_);
  const int precision = inputs_.type().precision;
  for (std::size_t i = 0; i < inputs_.function().arity(); ++i) {
    const Format& format = inputs_.function().operand_format(i, inputs_.type());
    const std::int64_t reach =
        format.is_integer()
            ? random_.between(0, 2)
            : std::int64_t{1} << random_.between(precision - (choice < 2 ? 11 : 7), precision);
    const Ordinals all = inputs_.ordinals(i);
    const auto limited = [&](__int128_t ordinal) {
      return static_cast<std::int64_t>(std::clamp<__int128_t>(ordinal, all.first, all.last));
    };
    const __int128_t middle = format.ordinal(centre[i]);
    range.ordinals[i] = {limited(middle - reach), limited(middle + reach)};
  }
  return range;
}

void ErrorSearch::scout() {
  ranges_.resize(kRanges);
  std::ranges::generate(ranges_, [&] { return scouted_range(); });
}

void ErrorSearch::propose(const WritableColumns& columns) {
  const Function& function = inputs_.function();
  for (std::size_t position = 0; position < function.arity(); ++position) {
    const Format& format = function.operand_format(position, inputs_.type());
    const std::size_t repeats = function.signature.operands[position].scalar ? kLaneGroup : 1;
    for (std::size_t tile = 0; tile < kRanges; ++tile) {
      const auto [first, last] = ranges_[tile % ranges_.size()].ordinals[position];
      for (std::size_t i = tile * kTileSize; i < (tile + 1) * kTileSize;) {
        const Bits bits = format.at_ordinal(random_.between(first, last));
        for (const std::size_t end = i + repeats; i < end; ++i)
          format.store(columns[position], i, bits);
      }
    }
  }
}

void ErrorSearch::learn(const OperandColumns& columns, const ResultColumns& output) {
  for (std::size_t tile = 0; tile < kRanges; ++tile) {
    for (std::size_t result = 0; result < rules_.size(); ++result)
      learn_tile(tile, result, inputs_.advanced(columns, tile * kTileSize), output);
  }
  advance();
}

void ErrorSearch::learn_tile(std::size_t tile, std::size_t result, const OperandColumns& operands,
                             const ResultColumns& output) {
  const Rule& rule = rules_[result];
  const Format& format = rule.result_format();
  auto& errors = ranges_[tile % ranges_.size()].errors;
  const std::byte* const results = output.columns[result] + tile * kTileSize * format.bytes;
  Screen& screen = *screens_[result];
  screen.load(operands);
  const Sifted sifted = screen.sift(rule, results, {errors.back(), errors.back(), false});
  (~(sifted.unchecked | sifted.permitted | sifted.broken | screen.edges()))
      .for_each([&](std::size_t i) {
        const double got = format.decode(format.load(results, i));
        const Real truth = screen.approximation(i);
        if (ulp_error(format, got, truth) <= errors.back()) return;
        const Verdict verdict = judge(
            rule, inputs_.function().call(inputs_.load(operands, i), inputs_.type()), got, truth);
        note(verdict, operands, i);
        if (verdict.error > errors.back() && std::isfinite(verdict.error)) {
          errors.back() = verdict.error;
          std::ranges::sort(errors, std::greater());
        }
      });
}

void ErrorSearch::note(const Verdict& verdict, const OperandColumns& operands, std::size_t i) {
  const bool breaks_rule = verdict.outcome == Outcome::Broken;
  // An infinite error cannot grow, and the first few say all there is to say.
  const UlpError error = std::isinf(verdict.error) ? 0 : verdict.error;
  const bool is_an_early_failure =
      breaks_rule &&
      std::ranges::count(finds_, true, &Find::breaks_rule) < std::ptrdiff_t{kFindsOfAKind};
  if (error <= least_find_ && !is_an_early_failure) return;
  Find& find = finds_.emplace_back(Find{error, breaks_rule, i % kLaneGroup, {}});
  for (std::size_t lane = 0; lane < kLaneGroup; ++lane)
    find.group[lane] = inputs_.load(operands, i - find.lane + lane);
  keep_best(finds_);
  if (finds_.size() >= kFindsOfAKind) least_find_ = finds_[kFindsOfAKind - 1].error;
}

void ErrorSearch::advance() {
  --rounds_left_;
  if (!scouting_ && rounds_left_ > 0) return;
  std::ranges::move(ranges_, std::back_inserter(promising_));
  std::ranges::stable_sort(promising_, std::greater(), &Range::promise);
  promising_.resize(std::min(promising_.size(), kRanges / 2));
  if (scouting_) least_promising_ = promising_.back().errors.back();
  if (rounds_left_ > 0) return scout();

  ranges_.clear();
  for (const Range& range : promising_) split(range);
  promising_.clear();
  scouting_ = ranges_.empty();
  if (scouting_) effort_ = std::min(2 * effort_, kMostEffort);
  rounds_left_ = scouting_ ? kScoutingRoundsPerEffort * effort_ : effort_;
  if (scouting_) scout();
}

void ErrorSearch::split(const Range& range) {
  double size = 1;
  std::vector<std::size_t> divisible;
  for (std::size_t i = 0; i < inputs_.function().arity(); ++i) {
    size *= static_cast<double>(range.ordinals[i].span()) + 1;
    if (range.ordinals[i].span() > 0) divisible.push_back(i);
  }
  if (size <= static_cast<double>(kTileSize * effort_)) return;
  const std::size_t position = random_.one_of(divisible);
  const auto [first, last] = range.ordinals[position];
  const std::int64_t middle = std::midpoint(first, last);
  for (const Ordinals half : {Ordinals{first, middle}, Ordinals{middle + 1, last}}) {
    Range& part = ranges_.emplace_back(range);
    part.ordinals[position] = half;
    part.errors.fill(kInherited * range.errors.back());
  }
}

}  // namespace clgauge
