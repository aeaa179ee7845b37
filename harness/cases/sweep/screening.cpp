#include "harness/cases/sweep/screening.hpp"

#include "harness/cases/sweep/poison.hpp"
#include "harness/cases/sweep/screen_program.hpp"
#include "harness/inputs/hard_places.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

// Reading pieces back costs about this many times what running them on the host's inputs does.
constexpr std::size_t kCostOfDoubt = 6;
constexpr std::size_t kLongestRest = 16;
// At most one plant a stretch, and short stretches take turns.
constexpr std::size_t kPiecesPerPlant = 512;

// A result that the rule forbids, often by the least step; or else the poison.
std::uint32_t known_bad_value(const Rule& rule, const Call& call, Random& random) {
  const Format& format = rule.result_format();
  const Real truth = rule.function->truth(call);
  const Interval permitted = permitted_results(rule, call, truth);
  const std::array candidates{neighbour(format, format.encode(permitted.low), -1),
                              neighbour(format, format.encode(permitted.high), 1),
                              format.encode(-truth), format.encode(std::isnan(truth) ? 1 : kNan),
                              poison_bits(format.bytes, 0)};
  const Bits chosen = random.one_of(candidates);
  const bool is_broken = judge(rule, call, format.decode(chosen), truth).outcome == Outcome::Broken;
  return static_cast<std::uint32_t>(is_broken ? chosen : poison_bits(format.bytes, 0));
}

}  // namespace

// An error of the driver here may be the screen's doing, so the host's way gets to show whose it
// is.
template <class Work>
auto Screening::on_device(Work work) {
  std::string problem;
  {
    const Watch watch = session_.parent.watch(device_ ? Step::Launch : Step::FirstLaunch, tasks_);
    try {
      if (!device_)
        device_.emplace(session_, members_, inputs_, setup_.program, setup_.most_pieces);
      return work(*device_);
    } catch (const DriverError& error) {
      problem = error.what();
      // Waits for the writes that still read the stretch's memory.
      device_.reset();
    }
  }
  throw ScreenFailure(problem);
}

class Screening::Stretch {
 public:
  Stretch(Screening& owner, std::uint64_t first_index, std::size_t count,
          std::span<const Tally> so_far)
      : owner_(owner),
        rules_(owner.rules_),
        count_(count),
        first_index_(first_index),
        at_start_(so_far),
        records_(records_of(so_far)),
        orders_(rules_.size()),
        tallies_(rules_.size()) {
    for (std::uint64_t index = first_index; places_.size() < count_; index += kPieceSize)
      places_.push_back({index, kNan, kNan});
    if (const std::optional<Enumeration>& enumeration = owner.inputs_.enumeration()) {
      fit_pieces(*enumeration);
    } else {
      pieces_.emplace_back(count_, Piece{.shape = Piece::Form::Power});
    }
  }

  // False if the stretch is better left to the host.
  bool prepare() {
    for (const std::vector<Piece>& pieces : pieces_) {
      if (kCostOfDoubt * std::ranges::count(pieces, Piece::Form::Unfitted, &Piece::shape) > count_)
        return false;
    }
    for (std::size_t member = 0; member < rules_.size(); ++member) {
      const std::size_t twin = std::ranges::find(rules_, rules_[member]) - rules_.begin();
      if (twin < member) {
        orders_[member] = orders_[twin];
      } else if (!order(member)) {
        return false;
      }
      for (std::size_t result = 0; result < pieces_.size(); ++result) {
        judges_.emplace_back(rules_[member][result], at_start_[member], first_index_);
        orders_[member].quiet[result] = judges_.back().quiet();
      }
      orders_[member].familiar = judges_.back().familiar();
    }
    return true;
  }

  void screen(ParallelJudge& judge) {
    if (!owner_.inputs_.enumeration()) {
      judge.fill_drawn(
          first_index_, count_ * kPieceSize,
          owner_.on_device([&](DeviceScreen& device) { return device.drawn(count_); }));
    }
    choose_plant();
    reports_ = owner_.on_device([&](DeviceScreen& device) {
      for (std::size_t i = 0; i < sieves_.size(); ++i) {
        const auto shape = static_cast<Piece::Form>(sieves_[i].shape);
        if (shape != Piece::Form::Wave && shape != Piece::Form::Tangent) continue;
        const auto field = static_cast<unsigned>(
            kFloat.at_ordinal(first_ordinals_[i % count_]) >> kFloatFractionBits & 0xffU);
        sieves_[i].first_turn =
            device.first_turn(field, [&] { return owner_.fitters_[0].turns(field); });
      }
      return device.run(first_index_, count_, sieves_, orders_, plant_);
    });
  }

  // Returns how many pieces were read back.
  std::size_t settle(ParallelJudge& judge, Tracer& tracer) {
    std::vector<std::size_t> doubtful;
    std::vector<Verdicts> verdicts(rules_.size());
    for (std::size_t piece = 0; piece < count_; ++piece) {
      const bool is_settled = find_verdicts(piece, verdicts);
      const bool is_planted = plant_ && plant_->position / kPieceSize == piece;
      if (is_planted && verdicts[plant_->member][0] && !verdicts[plant_->member][0]->has_failures())
        throw ScreenFailure("it passed a planted wrong result");
      if (!is_settled || is_planted || tracer.traces(places_[piece].first_index, kPieceSize)) {
        doubtful.push_back(piece);
      } else if (is_audited_piece(places_[piece].first_index / kPieceSize)) {
        audit(piece, verdicts, judge_on_host(piece, 1, judge, tracer));
      } else {
        for (std::size_t member = 0; member < rules_.size(); ++member)
          count(tallies_[member], member, piece, verdicts[member]);
      }
    }
    for (std::size_t i = 0, length = 1; i < doubtful.size(); i += std::exchange(length, 1)) {
      while (i + length < doubtful.size() && doubtful[i + length] == doubtful[i] + length &&
             length < DeviceScreen::kMostFetched)
        ++length;
      judge_on_host(doubtful[i], length, judge, tracer);
    }
    return doubtful.size();
  }

  std::vector<Tally> tallies() && { return std::move(tallies_); }

 private:
  using Verdicts = std::array<std::optional<PieceVerdict>, kMaxResults>;

  void fit_pieces(const Enumeration& enumeration) {
    const auto input = [](std::int64_t ordinal) {
      return kFloat.decode(kFloat.at_ordinal(ordinal));
    };
    for (PiecePlace& place : places_) {
      place.first_input =
          input(first_ordinals_.emplace_back(enumeration.ordinal(place.first_index)));
      place.last_input = input(enumeration.ordinal(place.first_index + kPieceSize - 1));
    }
    for (PieceFitter& fitter : owner_.fitters_) pieces_.push_back(fitter.fit(first_ordinals_));
  }

  // The device's inputs have no stand-ins, so a rule must cover all of the stretch or none.
  bool order(std::size_t member) {
    const auto coverage = [&](std::size_t piece) {
      return covers(rules_[member][0], pieces_[0][piece], places_[piece]);
    };
    for (std::size_t piece = 0; piece < count_; ++piece) {
      if (!coverage(piece) || coverage(piece) != coverage(0)) return false;
    }
    orders_[member] = {coverage(0) == true, sieves_.size()};
    for (std::size_t result = 0; result < pieces_.size(); ++result) {
      for (std::size_t piece = 0; piece < count_; ++piece)
        sieves_.push_back(
            sieve_for(rules_[member][result], pieces_[result][piece], places_[piece]));
    }
    return true;
  }

  void choose_plant() {
    if (first_index_ / kPieceSize % kPiecesPerPlant >= count_) return;
    Random random(0, first_index_);
    const std::size_t member = random.bits() % rules_.size();
    const std::size_t position = random.bits() % (count_ * kPieceSize);
    if (!orders_[member].runs) return;
    const Inputs& inputs = owner_.inputs_;
    const Call call = inputs.function().call(inputs.at(first_index_ + position), kFloat);
    plant_ = {member, position, known_bad_value(rules_[member][0], call, random)};
  }

  // False unless every result of every case has one.
  bool find_verdicts(std::size_t piece, std::span<Verdicts> verdicts) {
    bool has_all = true;
    for (std::size_t i = 0; i < judges_.size(); ++i) {
      const std::size_t member = i / pieces_.size();
      const std::size_t result = i % pieces_.size();
      if (!orders_[member].runs) continue;
      verdicts[member][result] =
          judges_[i].verdict(pieces_[result][piece], places_[piece], reports_[i * count_ + piece]);
      has_all &= verdicts[member][result].has_value();
    }
    return has_all;
  }

  void count(Tally& tally, std::size_t member, std::size_t piece, const Verdicts& verdicts) const {
    if (!orders_[member].runs) return;
    const std::array both{verdicts[0].value_or(PieceVerdict{}),
                          verdicts[1].value_or(PieceVerdict{})};
    add_piece(tally, rules_[member], places_[piece], std::span(both).first(pieces_.size()));
  }

  std::vector<Tally> judge_on_host(std::size_t first_piece, std::size_t pieces,
                                   ParallelJudge& judge, Tracer& tracer) {
    const Fetched fetched = owner_.on_device(
        [&](DeviceScreen& device) { return device.fetch(first_piece, pieces, orders_); });
    const std::size_t bytes = pieces * kPieceSize * kFloat.bytes;
    const std::size_t arity = owner_.inputs_.function().arity();
    AlignedBytes inputs(arity * bytes);
    const Chunk chunk = judge.fill(places_[first_piece].first_index, pieces * kPieceSize,
                                   {inputs.data(), inputs.data() + bytes});
    for (std::size_t i = 0; i < arity; ++i) {
      if (std::memcmp(chunk.operands[i], fetched.inputs[i], bytes) != 0)
        throw ScreenFailure("it made the wrong inputs");
    }
    std::vector<Tally> found = judge.judge(chunk, fetched.outputs, records_);
    for (std::size_t member = 0; member < found.size(); ++member) {
      tracer.collect(member, chunk.first_index, chunk.count, *fetched.outputs[member]);
      tallies_[member].merge(found[member]);
      records_[member].keep_worse(found[member].records);
    }
    return found;
  }

  void audit(std::size_t piece, std::span<const Verdicts> verdicts,
             std::span<const Tally> found) const {
    const PiecePlace& place = places_[piece];
    const auto is_missed = [&](const Witness& witness, const Witness& record) {
      return witness.index - place.first_index < kPieceSize && witness.is_worse_than(record);
    };
    for (std::size_t member = 0; member < found.size(); ++member) {
      Tally claimed;
      count(claimed, member, piece, verdicts[member]);
      const Tally& real = found[member];
      if (claimed.checked != real.checked || claimed.failed != real.failed ||
          claimed.beyond_bound != real.beyond_bound ||
          !claimed.failures.agrees_with(real.failures) ||
          is_missed(real.records.largest_error, at_start_[member].records.largest_error) ||
          is_missed(real.records.worst_failure, at_start_[member].records.worst_failure)) {
        throw ScreenFailure(formatted(
            "the host's audit of the inputs from number {} on contradicts it", place.first_index));
      }
    }
  }

  Screening& owner_;
  std::span<const Rules> rules_;
  std::size_t count_;  // of pieces
  std::uint64_t first_index_;
  std::span<const Tally> at_start_;
  std::vector<Records> records_;
  std::vector<std::int64_t> first_ordinals_;
  std::vector<PiecePlace> places_;
  std::vector<std::vector<Piece>> pieces_;  // by result
  std::vector<PieceSieve> sieves_;
  std::vector<DeviceScreen::Order> orders_;
  std::vector<PieceJudge> judges_;  // by member, then result
  std::optional<Plant> plant_;
  std::vector<PieceReport> reports_;
  std::vector<Tally> tallies_;
};

Screening::Screening(Session& session, std::span<const SweepMember> members,
                     std::span<const Rules> rules, const Inputs& inputs, ScreeningSetup setup)
    : session_(session),
      members_(members),
      rules_(rules),
      inputs_(inputs),
      setup_(std::move(setup)),
      tasks_(tasks_of_members(members)) {
  if (!inputs.enumeration()) return;
  for (const Function* result : inputs.function().results())
    fitters_.emplace_back(*result, piece_span(*inputs.enumeration()));
}

bool Screening::skips_turn() {
  if (rests_left_ == 0) return false;
  --rests_left_;
  return true;
}

std::optional<std::vector<Tally>> Screening::run_stretch(std::uint64_t first_index,
                                                         std::size_t pieces,
                                                         std::span<const Tally> so_far,
                                                         ParallelJudge& judge, Tracer& tracer) {
  Stretch stretch(*this, first_index, pieces, so_far);
  if (!stretch.prepare()) return std::nullopt;
  stretch.screen(judge);
  const bool was_wasted = kCostOfDoubt * stretch.settle(judge, tracer) > 2 * pieces;
  rests_left_ = last_rest_ = was_wasted ? std::min(2 * last_rest_ + 1, kLongestRest) : 0;
  return std::move(stretch).tallies();
}

}  // namespace clgauge
