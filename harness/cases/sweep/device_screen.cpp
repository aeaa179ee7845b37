#include "harness/cases/sweep/device_screen.hpp"

#include "harness/cases/sweep/poison.hpp"
#include "harness/cases/sweep/screen_program.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kPieceBytes = kPieceSize * sizeof(std::uint32_t);
constexpr std::size_t kDrawnBytes = kPieceBytes / kTileSize * kLaneGroup;  // of a piece

std::uint32_t poison_word(std::size_t poison) {
  return static_cast<std::uint32_t>(poison_bits(kFloat.bytes, poison));
}

// As kernels/cl/screen.cl writes it.
struct DeviceReport {
  std::uint32_t shares;
  std::uint32_t first_result;
  CountsBySymptom familiar;
};

PieceReport decoded(const DeviceReport& report, std::size_t items) {
  const auto all = [&](unsigned field) { return (report.shares >> (8 * field) & 0xffU) == items; };
  return {all(0),
          all(1),
          all(2) && report.first_result != poison_word(0),
          all(3),
          report.first_result,
          report.familiar};
}

using Double2 = std::array<double, 2>;

std::array<double, 4> as_double4(const Extent& extent) {
  return {extent.lowest, extent.highest, extent.least_magnitude, extent.has_nan ? 1.0 : 0.0};
}

}  // namespace

DeviceScreen::DeviceScreen(Session& session, std::span<const SweepMember> members,
                           const Inputs& inputs, const Program& program, std::size_t most_pieces)
    : inputs_(inputs),
      arity_(inputs.function().arity()),
      turns_per_slot_(inputs.enumeration() ? piece_span(*inputs.enumeration()) + 1 : 1),
      results_per_member_(inputs.function().results().size()),
      items_(items_per_piece(session)),
      queue_(session.device->queue()),
      make_inputs_(session.device->kernel(program, "make_inputs")),
      fill_(session.device->kernel(program, "fill")),
      sift_(session.device->kernel(program, "sift")),
      buffers_(arity_ + (members.size() + 1) * results_per_member_),
      drawn_(session, queue_, (inputs.enumeration() ? 1 : most_pieces) * arity_ * kDrawnBytes),
      fetched_(session, queue_, buffers_.size() * kMostFetched * kPieceBytes) {
  const auto buffer = [&](std::size_t bytes) { return session.device->buffer(bytes, nullptr); };
  const std::size_t reports = members.size() * results_per_member_ * most_pieces;
  for (Memory& column : buffers_) column = buffer(most_pieces * kPieceBytes);
  sieves_ = buffer(reports * sizeof(PieceSieve));
  turns_ = buffer(kTurnSlots * turns_per_slot_ * sizeof(Double2));
  reports_ = buffer(reports * sizeof(DeviceReport));
  for (const SweepMember& member : members) kernels_.emplace_back(session, member);
}

std::uint32_t DeviceScreen::first_turn(unsigned exponent_field,
                                       const std::function<Turns()>& make) {
  const std::size_t slot = exponent_field % kTurnSlots;
  const std::size_t first = slot * turns_per_slot_;
  if (std::exchange(turns_held_[slot], exponent_field) != exponent_field) {
    const Turns turns = make();
    queue_->write(turns_, first * sizeof(Double2), std::as_bytes(std::span(turns)), Wait::Yes);
  }
  return static_cast<std::uint32_t>(first);
}

WritableColumns DeviceScreen::drawn(std::size_t pieces) const {
  return {drawn_.host(), drawn_.host() + pieces * kDrawnBytes};
}

template <class... Arguments>
void DeviceScreen::enqueue(const Kernel& kernel, const Arguments&... arguments) {
  const auto passed = []<class Value>(const Value& value) -> Passed {
    if constexpr (std::is_same_v<Value, Memory>) {
      return value;
    } else {
      return bytes_of(value);
    }
  };
  queue_->launch(kernel, std::array{passed(arguments)...},
                 {2, {items_, pieces_, 1}, {items_, 1, 1}});
}

std::span<const Memory> DeviceScreen::results_of(std::size_t member) const {
  return std::span(buffers_).subspan(arity_ + member * results_per_member_, results_per_member_);
}

void DeviceScreen::launch(std::size_t member, std::span<const Memory> results, std::size_t poison) {
  std::vector<Passed> arguments(results.begin(), results.end());
  for (const Memory& result : results) enqueue(fill_, result, poison_word(poison));
  std::ranges::copy(std::span(buffers_).first(arity_), std::back_inserter(arguments));
  kernels_[member].enqueue(*queue_, arguments, pieces_ * kPieceSize);
}

std::vector<PieceReport> DeviceScreen::run(std::uint64_t first_index, std::size_t pieces,
                                           std::span<const PieceSieve> sieves,
                                           std::span<const Order> orders,
                                           const std::optional<Plant>& plant) {
  pieces_ = pieces;
  std::vector<DeviceReport> written(orders.size() * results_per_member_ * pieces_);

  const std::uint64_t first_place =
      first_index - (inputs_.enumeration() ? inputs_.enumeration()->first_in_order() : 0);
  const Memory& xs = buffers_[0];
  const Memory& ys = buffers_[arity_ - 1];
  const auto write_planted = [&](const std::uint32_t& value) {
    queue_->write(results_of(plant->member)[0], plant->position * sizeof value, bytes_of(value),
                  Wait::No);
  };
  queue_->write(sieves_, 0, std::as_bytes(sieves), Wait::No);
  queue_->fill(reports_, 0, written.size() * sizeof(DeviceReport));
  if (!inputs_.enumeration()) drawn_.upload(pieces * arity_ * kDrawnBytes);
  enqueue(make_inputs_, xs, ys, drawn_.device(), first_place);
  for (std::size_t member = 0; member < orders.size(); ++member) {
    if (!orders[member].runs) continue;
    const std::span<const Memory> results = results_of(member);
    launch(member, results, 0);
    if (plant && plant->member == member) {
      queue_->read(results[0], plant->position * sizeof(std::uint32_t),
                   std::as_writable_bytes(std::span(planted_).first(1)), Wait::No);
      write_planted(planted_[1] = plant->value);
    }
    for (std::size_t result = 0; result < results.size(); ++result) {
      const QuietErrors& quiet = orders[member].quiet[result];
      const FamiliarFailures& familiar = orders[member].familiar;
      enqueue(sift_, results[result], xs, ys, sieves_, turns_, reports_, first_place,
              static_cast<std::uint32_t>(orders[member].first_sieve + result * pieces_),
              static_cast<std::uint32_t>((member * results.size() + result) * pieces_),
              Double2{quiet.permitted, quiet.broken}, std::uint32_t{familiar.symptoms},
              as_double4(familiar.extents[0]), as_double4(familiar.extents[1]));
    }
  }
  queue_->read(reports_, 0, std::as_writable_bytes(std::span(written)), Wait::Yes);
  if (plant) write_planted(planted_[0]);

  std::vector<PieceReport> reports;
  reports.reserve(written.size());
  for (const DeviceReport& report : written) reports.push_back(decoded(report, items_));
  return reports;
}

const std::byte* DeviceScreen::start_reading(std::size_t buffer, std::size_t first_piece,
                                             std::size_t pieces) const {
  std::byte* const to = fetched_.host() + buffer * kMostFetched * kPieceBytes;
  queue_->read(buffers_[buffer], first_piece * kPieceBytes, {to, pieces * kPieceBytes}, Wait::No);
  return to;
}

Fetched DeviceScreen::fetch(std::size_t first_piece, std::size_t pieces,
                            std::span<const Order> orders) {
  const auto start_reading_result = [&](std::size_t member, std::size_t result) {
    return start_reading(arity_ + member * results_per_member_ + result, first_piece, pieces);
  };
  Fetched fetched;
  for (std::size_t i = 0; i < arity_; ++i)
    fetched.inputs[i] = start_reading(i, first_piece, pieces);
  std::vector<ResultColumns> outputs(orders.size());
  for (std::size_t member = 0; member < orders.size(); ++member) {
    for (std::size_t result = 0; result < results_per_member_; ++result)
      outputs[member].columns[result] = start_reading_result(member, result);
  }
  queue_->finish();

  const std::size_t count = pieces * kPieceSize;
  for (std::size_t member = 0; member < orders.size(); ++member) {
    ResultColumns& output = outputs[member];
    for (std::size_t result = 0; orders[member].runs && result < results_per_member_; ++result) {
      if (!holds_poison(kFloat, output.columns[result], count)) continue;
      launch(member, results_of(orders.size()), 1);
      const std::byte* const again = start_reading_result(orders.size(), result);
      queue_->finish();
      output.unwritten[result] = kept_both_poisons(kFloat, output.columns[result], again, count);
    }
    const auto twin = std::ranges::find_if(fetched.distinct, [&](const ResultColumns& other) {
      bool same = other.unwritten == output.unwritten;
      for (std::size_t result = 0; same && result < results_per_member_; ++result)
        same =
            std::memcmp(other.columns[result], output.columns[result], count * kFloat.bytes) == 0;
      return same;
    });
    fetched.outputs.push_back(twin != fetched.distinct.end()
                                  ? &*twin
                                  : &fetched.distinct.emplace_back(std::move(output)));
  }
  return fetched;
}

}  // namespace clgauge
