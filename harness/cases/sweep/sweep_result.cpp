#include "harness/cases/sweep/sweep_result.hpp"

#include "harness/judge/builtin_result.hpp"
#include "harness/judge/yardstick.hpp"

namespace clgauge {
namespace {

class SweptCase {
 public:
  SweptCase(const CallRule& rule, const Inputs& inputs, const Relaunch& relaunch)
      : rule_(rule),
        first_rule_(rule.rules()[0]),
        inputs_(inputs),
        relaunch_(relaunch),
        width_(rule.overload().width) {}

  [[nodiscard]] CallEvidence locate(const Witness& witness) const {
    return evidence(inputs_around(witness.index, width_), witness.index % width_, witness);
  }

  // From a tile of the everyday arguments, and then moderate ones.
  [[nodiscard]] Suspicions suspicions() const {
    std::vector<Operands> list = inputs_.everyday();
    const std::size_t everyday = list.size();
    for (Random random(0, 0); list.size() < kTileSize;) {
      const std::size_t i = list.size();
      list.push_back(draw_moderate(rule_.overload(), random));
      if (inputs_.function().signature.has_scalar_second())
        list[i][1] = list[i - i % kLaneGroup][1];
    }
    const ResultColumns& columns = relaunch_(list);
    Suspicions found;
    for (std::size_t result = 0; result < rule_.rules().size(); ++result) {
      for (const std::size_t i : inexact_results(list, columns, result)) {
        const CallEvidence seen = evidence(list, i, witness_in(columns, result, i));
        if (!is_excluded(list[i]) && !(rule_.binds() && is_broken(rule_, seen)))
          found[result].add(rule_, seen,
                            rule_.judge(seen.operands, seen.which, seen.witness.got).outcome,
                            i < everyday);
      }
      found[result].doubts.judged = list.size();
      found[result].doubts.everyday = everyday;
    }
    return found;
  }

  // Runs each failure again beside the same neighbours, and then with its input in every lane.
  [[nodiscard]] Diagnosis diagnose_by_relaunching(WrongCalls wrong) const {
    std::vector<Operands> list;
    for (const CallEvidence& seen : wrong) {
      std::ranges::copy(inputs_around(seen.witness.index, kLaneGroup), std::back_inserter(list));
      list.insert(list.end(), kLaneGroup, seen.operands[seen.which.lane]);
    }
    const ResultColumns& columns = relaunch_(list);
    std::array<std::size_t, 2> failures{};
    for (std::size_t group = 0; group < 2 * wrong.size(); ++group) {
      const Witness& first = wrong[group / 2].witness;
      const std::size_t i = group * kLaneGroup + first.index % kLaneGroup;
      failures[group % 2] +=
          is_broken(rule_, evidence(list, i, witness_in(columns, first.result, i))) ? 1 : 0;
    }
    if (failures[0] == 0) return {Cause::NotRepeated};
    return {failures[0] == wrong.size() && width_ > 1 && failures[1] == 0 ? Cause::OtherLanes
                                                                          : Cause::Unknown};
  }

 private:
  // Finite math was given a stand-in for it.
  [[nodiscard]] bool is_excluded(const Operands& operands) const {
    const Call call = inputs_.function().call(operands, inputs_.type());
    return first_rule_.assumes_finite &&
           !is_finite(first_rule_, call, first_rule_.function->truth(call));
  }

  // The aligned run of `count` inputs that holds `index`, as the kernel was given them.
  [[nodiscard]] std::vector<Operands> inputs_around(std::uint64_t index, std::size_t count) const {
    std::vector<Operands> run;
    for (std::uint64_t i = index - index % count; run.size() < count; ++i) {
      const Operands drawn = inputs_.at(std::min(i, inputs_.size() - 1));
      run.push_back(is_excluded(drawn) ? inputs_.stand_in_for(drawn) : drawn);
    }
    return run;
  }

  [[nodiscard]] Witness witness_in(const ResultColumns& columns, std::size_t result,
                                   std::size_t i) const {
    return {i, result, rule_.rules()[result].result_format().load(columns.columns[result], i),
            kUnmeasured, columns.is_unwritten(result, i)};
  }

  [[nodiscard]] CallEvidence evidence(const std::vector<Operands>& list, std::size_t i,
                                      const Witness& witness) const {
    CallEvidence seen{0, {}, {i % width_, witness.result}, witness};
    std::copy_n(&list[i - i % width_], width_, seen.operands.begin());
    return seen;
  }

  // Those that the screen does not show to be close, which spares an honest driver MPFR.
  [[nodiscard]] std::vector<std::size_t> inexact_results(const std::vector<Operands>& list,
                                                         const ResultColumns& results,
                                                         std::size_t result) const {
    const Rule& rule = rule_.rules()[result];
    constexpr std::size_t kColumn = kTileSize * sizeof(Bits);
    std::vector<std::byte> tile(kMaxArity * kColumn);
    const WritableColumns columns{tile.data(), &tile[kColumn], &tile[2 * kColumn]};
    for (std::size_t i = 0; i < kTileSize; ++i) inputs_.store(columns, i, list[i]);
    const std::unique_ptr<Screen> screen = make_screen(*rule.function, inputs_.type());
    screen->load(readable(columns));
    const Format& format = rule.result_format();
    std::vector<std::size_t> positions;
    for (std::size_t i = 0; i < kTileSize; ++i) {
      const double got = format.decode(format.load(results.columns[result], i));
      if (!(relative_error(format, got, screen->approximation(i)) <= Suspicion::kClose))
        positions.push_back(i);
    }
    return positions;
  }

  const CallRule& rule_;
  const Rule& first_rule_;
  const Inputs& inputs_;
  const Relaunch& relaunch_;
  std::size_t width_;
};

}  // namespace

CaseResult sweep_result(const CallRule& rule, const Capabilities& device, const Inputs& inputs,
                        const Tally& tally, const Relaunch& relaunch) {
  const SweptCase swept(rule, inputs, relaunch);
  const bool may_be_suspect = tally.checked > 0 && leaves_moderate_arguments_open(rule.rules()[0]);
  return builtin_result(
      {.rule = rule,
       .device = device,
       .tally = tally,
       .suspicions = may_be_suspect ? swept.suspicions() : Suspicions{},
       .locate = [&](const Witness& witness) { return swept.locate(witness); },
       .diagnose_by_relaunching =
           [&](WrongCalls wrong) { return swept.diagnose_by_relaunching(wrong); }});
}

}  // namespace clgauge
