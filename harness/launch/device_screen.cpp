#include "harness/launch/device_screen.hpp"

#include "harness/launch/poison.hpp"
#include "harness/launch/screen_program.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kPieceBytes = kPieceSize * sizeof(cl_uint);
constexpr std::size_t kDrawnBytes = kPieceBytes / kTileSize * kLaneGroup;  // of a piece

cl_uint poison_word(std::size_t poison) {
  return static_cast<cl_uint>(poison_bits(kFloat, poison));
}

// As kernels/cl/screen.cl writes it.
struct DeviceReport {
  cl_uint shares;
  cl_uint first_result;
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

cl_double4 encoded(const Extent& extent) {
  return {{extent.lowest, extent.highest, extent.least_magnitude, extent.has_nan ? 1.0 : 0.0}};
}

}  // namespace

DeviceScreen::DeviceScreen(Session& session, std::span<const Probe> probes, const Inputs& inputs,
                           const cl::Program& program, std::size_t most_pieces)
    : inputs_(inputs),
      arity_(inputs.function().arity()),
      turns_per_slot_(inputs.enumeration() ? piece_span(*inputs.enumeration()) + 1 : 1),
      results_per_probe_(inputs.function().results().size()),
      items_(items_per_piece(session)),
      queue_(session.context, session.device),
      make_inputs_(program, "make_inputs"),
      fill_(program, "fill"),
      sift_(program, "sift"),
      buffers_(arity_ + (probes.size() + 1) * results_per_probe_),
      drawn_(session, queue_, (inputs.enumeration() ? 1 : most_pieces) * arity_ * kDrawnBytes),
      fetched_(session, queue_, buffers_.size() * kMostFetched * kPieceBytes) {
  const auto buffer = [&](std::size_t bytes) {
    return cl::Buffer(session.context, CL_MEM_READ_WRITE, bytes);
  };
  const std::size_t reports = probes.size() * results_per_probe_ * most_pieces;
  for (cl::Buffer& column : buffers_) column = buffer(most_pieces * kPieceBytes);
  sieves_ = buffer(reports * sizeof(PieceSieve));
  turns_ = buffer(kTurnSlots * turns_per_slot_ * sizeof(cl_double2));
  reports_ = buffer(reports * sizeof(DeviceReport));
  for (const Probe& probe : probes) kernels_.emplace_back(session, probe);
}

std::uint32_t DeviceScreen::first_turn(unsigned exponent_field,
                                       const std::function<Turns()>& make) {
  const std::size_t slot = exponent_field % kTurnSlots;
  const std::size_t first = slot * turns_per_slot_;
  if (std::exchange(turns_held_[slot], exponent_field) != exponent_field) {
    const Turns turns = make();
    queue_.enqueueWriteBuffer(turns_, CL_TRUE, first * sizeof(cl_double2),
                              turns.size() * sizeof(cl_double2), turns.data());
  }
  return static_cast<std::uint32_t>(first);
}

WritableColumns DeviceScreen::drawn(std::size_t pieces) const {
  return {drawn_.host(), drawn_.host() + pieces * kDrawnBytes};
}

template <class... Arguments>
void DeviceScreen::enqueue(cl::Kernel& kernel, const Arguments&... arguments) {
  cl_uint position = 0;
  (kernel.setArg(position++, arguments), ...);
  queue_.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(items_, pieces_),
                              cl::NDRange(items_, 1));
}

std::span<const cl::Buffer> DeviceScreen::results_of(std::size_t probe) const {
  return std::span(buffers_).subspan(arity_ + probe * results_per_probe_, results_per_probe_);
}

void DeviceScreen::launch(std::size_t probe, std::span<const cl::Buffer> results,
                          std::size_t poison) {
  std::vector<cl::Buffer> arguments(results.begin(), results.end());
  for (const cl::Buffer& result : results) enqueue(fill_, result, poison_word(poison));
  std::ranges::copy(std::span(buffers_).first(arity_), std::back_inserter(arguments));
  kernels_[probe].enqueue(queue_, arguments, pieces_ * kPieceSize);
}

std::vector<PieceReport> DeviceScreen::run(std::uint64_t first_index, std::size_t pieces,
                                           std::span<const PieceSieve> sieves,
                                           std::span<const Order> orders,
                                           const std::optional<Plant>& plant) {
  pieces_ = pieces;
  std::vector<DeviceReport> written(orders.size() * results_per_probe_ * pieces_);
  const std::size_t report_bytes = written.size() * sizeof(DeviceReport);
  const cl_ulong first_place =
      first_index - (inputs_.enumeration() ? inputs_.enumeration()->first_in_order() : 0);
  const cl::Buffer& xs = buffers_[0];
  const cl::Buffer& ys = buffers_[arity_ - 1];
  const auto write_planted = [&](const cl_uint& value) {
    queue_.enqueueWriteBuffer(results_of(plant->probe)[0], CL_FALSE, plant->position * sizeof value,
                              sizeof value, &value);
  };
  queue_.enqueueWriteBuffer(sieves_, CL_FALSE, 0, sieves.size_bytes(), sieves.data());
  queue_.enqueueFillBuffer(reports_, cl_uint{0}, 0, report_bytes);
  if (!inputs_.enumeration()) drawn_.upload(pieces * arity_ * kDrawnBytes);
  enqueue(make_inputs_, xs, ys, drawn_.device(), first_place);
  for (std::size_t probe = 0; probe < orders.size(); ++probe) {
    if (!orders[probe].runs) continue;
    const std::span<const cl::Buffer> results = results_of(probe);
    launch(probe, results, 0);
    if (plant && plant->probe == probe) {
      queue_.enqueueReadBuffer(results[0], CL_FALSE, plant->position * sizeof(cl_uint),
                               sizeof(cl_uint), planted_.data());
      write_planted(planted_[1] = plant->value);
    }
    for (std::size_t result = 0; result < results.size(); ++result) {
      const QuietErrors& quiet = orders[probe].quiet[result];
      const FamiliarFailures& familiar = orders[probe].familiar;
      enqueue(sift_, results[result], xs, ys, sieves_, turns_, reports_, first_place,
              static_cast<cl_uint>(orders[probe].first_sieve + result * pieces_),
              static_cast<cl_uint>((probe * results.size() + result) * pieces_),
              cl_double2{{quiet.permitted, quiet.broken}}, cl_uint{familiar.symptoms},
              encoded(familiar.extents[0]), encoded(familiar.extents[1]));
    }
  }
  queue_.enqueueReadBuffer(reports_, CL_TRUE, 0, report_bytes, written.data());
  if (plant) write_planted(planted_[0]);

  std::vector<PieceReport> reports;
  reports.reserve(written.size());
  for (const DeviceReport& report : written) reports.push_back(decoded(report, items_));
  return reports;
}

const std::byte* DeviceScreen::start_reading(std::size_t buffer, std::size_t first_piece,
                                             std::size_t pieces) const {
  std::byte* const to = fetched_.host() + buffer * kMostFetched * kPieceBytes;
  queue_.enqueueReadBuffer(buffers_[buffer], CL_FALSE, first_piece * kPieceBytes,
                           pieces * kPieceBytes, to);
  return to;
}

Fetched DeviceScreen::fetch(std::size_t first_piece, std::size_t pieces,
                            std::span<const Order> orders) {
  const auto start_reading_result = [&](std::size_t probe, std::size_t result) {
    return start_reading(arity_ + probe * results_per_probe_ + result, first_piece, pieces);
  };
  Fetched fetched;
  for (std::size_t i = 0; i < arity_; ++i)
    fetched.inputs[i] = start_reading(i, first_piece, pieces);
  std::vector<Output> outputs(orders.size());
  for (std::size_t probe = 0; probe < orders.size(); ++probe) {
    for (std::size_t result = 0; result < results_per_probe_; ++result)
      outputs[probe].columns[result] = start_reading_result(probe, result);
  }
  queue_.finish();

  const std::size_t count = pieces * kPieceSize;
  for (std::size_t probe = 0; probe < orders.size(); ++probe) {
    Output& output = outputs[probe];
    for (std::size_t result = 0; orders[probe].runs && result < results_per_probe_; ++result) {
      if (!holds_poison(kFloat, output.columns[result], count)) continue;
      launch(probe, results_of(orders.size()), 1);
      const std::byte* const again = start_reading_result(orders.size(), result);
      queue_.finish();
      output.unwritten[result] = kept_both_poisons(kFloat, output.columns[result], again, count);
    }
    const auto twin = std::ranges::find_if(fetched.distinct, [&](const Output& other) {
      bool same = other.unwritten == output.unwritten;
      for (std::size_t result = 0; same && result < results_per_probe_; ++result)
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
