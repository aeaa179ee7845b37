#include "reference/evaluator/evaluation.hpp"

#include <algorithm>
#include <numeric>

#include "reference/evaluator/function_range.hpp"
#include "reference/evaluator/stop.hpp"

namespace clgauge::evaluator {
namespace {

constexpr std::uint64_t kStepsPerHeartbeat = std::uint64_t{1} << 22U;
// A launch that takes up to this many is evaluated whole; of a longer one, a sample of kMostSteps.
constexpr std::uint64_t kMostStepsOfWholeLaunch = 4 * kMostSteps;
constexpr std::uint64_t kMostSurveySteps = std::uint64_t{1} << 33U;
constexpr std::size_t kMostSurveyedCells = std::size_t{1} << 24U;

void add_steps(std::uint64_t& steps, std::uint64_t more, const EvaluationSettings& settings) {
  if (settings.heartbeat && steps % kStepsPerHeartbeat + more >= kStepsPerHeartbeat)
    settings.heartbeat();
  steps += more;
}

// How many steps the whole launch would take, by those of the work-items so far.
double projected_steps(const Evaluation& so_far, const Launch& launch) {
  return static_cast<double>(so_far.steps) * static_cast<double>(volume(launch.global)) /
         static_cast<double>(so_far.items + so_far.abandoned_items);
}

bool wants_more(const Evaluation& so_far, const Launch& launch,
                const EvaluationSettings& settings) {
  if (!settings.units.empty()) return so_far.steps < kMostSteps;
  if (settings.items != 0) return so_far.items + so_far.abandoned_items < settings.items;
  return so_far.steps < kMostSteps || projected_steps(so_far, launch) <= kMostStepsOfWholeLaunch;
}

// The first and the last unit, where overruns happen, and their neighbours, where races do. Then
// the others by golden-ratio steps, so that the turns taken so far are always spread evenly.
class UnitOrder {
 public:
  explicit UnitOrder(std::size_t units)
      : units_(units),
        middle_(units - std::min<std::size_t>(units, 4)),
        stride_(middle_ * 618 / 1000 + 1) {
    while (middle_ > 0 && std::gcd(stride_, middle_) != 1) ++stride_;
  }

  std::size_t operator[](std::size_t turn) const {
    if (middle_ == 0 || turn < 2) return turn;
    return turn < 4 ? units_ + turn - 4 : 2 + (turn - 4) * stride_ % middle_;
  }

 private:
  std::size_t units_;
  std::size_t middle_;
  std::size_t stride_;
};

// Real numbers may take other branches, and loop for ever where rounding ends the loop.
void add_real_values(Machine& real, std::span<const std::uint32_t> items, std::uint64_t step_limit,
                     std::span<Output> outputs) {
  try {
    const Layer& written = real.run(items, step_limit);
    for (Output& output : outputs) {
      const Value value = MemoryView{written, written, {}}.load(output.address, output.type);
      const auto* const precise = std::get_if<Precise>(&value.content);
      if (precise != nullptr && output.type.floating) {
        output.real = precise->tail == 0 ? precise->head : sum_to_odd(precise->head, precise->tail);
      } else if (const std::optional<Bits> bits = value.exact_bits(output.type)) {
        output.real = output.number(*bits);
      }
    }
  } catch (const Stop&) {
    return;
  }
}

// A copy or a choice between two values may become an instruction that takes these liberties too.
void allow_liberties(Output& output, const Licence& licence) {
  for (Value& choice : output.choices) {
    if ((choice.marks & kUndefined) != 0 && !choice.is_unwritten())
      choice.content = Integers{0, output.type.mask()};
  }
  if (!output.type.floating) return;
  const Format& format = output.type.format();
  const Rule rule =
      rules_for(*find_function("add"), format, licence.device, licence.options).front();
  for (Value& choice : output.choices) {
    if (choice.is_unwritten()) continue;
    Floats range = choice.floats(output.type);
    allow_flushing(range, {range.low, range.high}, rule);
    const bool is_ruled_out =
        (licence.options.unsafe_math || licence.options.finite_math) && !range.is_finite();
    choice.content = is_ruled_out ? Floats::anything() : range;
  }
  // Any algebra may lead to the real value.
  if (output.real && (output.marks() & kRearranged) != 0 &&
      !output.permits(format.encode(*output.real))) {
    output.choices.push_back({Floats{format.round(*output.real, Rounding::Down),
                                     format.round(*output.real, Rounding::Up)},
                              output.marks()});
  }
}

}  // namespace

Units::Units(const Program& program, const Launch& launch)
    : launch_(launch),
      in_groups_(std::ranges::contains(program.code, Opcode::Barrier, &Instruction::opcode) ||
                 std::ranges::contains(program.objects, Space::Local, &Object::space)) {}

std::vector<std::uint32_t> Units::items_of(std::size_t unit) const {
  if (!in_groups_) return {static_cast<std::uint32_t>(unit)};
  const Size3 group = coordinates(unit, launch_.groups());
  std::vector<std::uint32_t> items;
  while (items.size() < size()) {
    Size3 place = coordinates(items.size(), launch_.local);
    for (std::size_t d = 0; d < place.size(); ++d) place[d] += group[d] * launch_.local[d];
    items.push_back(static_cast<std::uint32_t>(linear_index(place, launch_.global)));
  }
  return items;
}

std::size_t Units::unit_of(std::uint32_t item) const {
  return in_groups_ ? launch_.group_of(item) : item;
}

Evaluation evaluate(const Program& program, const Launch& launch, const Licence& licence,
                    const EvaluationSettings& settings) {
  if (std::ranges::any_of(launch.arguments,
                          [](const Argument& each) { return each.view || each.image; }))
    throw Stop(Stop::Kind::Unsupported, "an argument is an image, or shares memory with another");
  const std::array arithmetics{range_arithmetic(licence, settings.truths), real_arithmetic()};
  Machine ranges(program, launch, *arithmetics[0],
                 {.finds_misuse = true, .excuses_breaches = settings.excuses_breaches});
  Machine real(program, launch, *arithmetics[1], {.finds_misuse = false, .excuses_breaches = true});
  const Units units(program, launch);
  const UnitOrder turns(units.count());
  const OutputReader reader(program, launch);
  Evaluation evaluation{.outputs = {}, .settings = settings};
  const std::vector<std::size_t> chosen(settings.units.begin(), settings.units.end());
  const std::size_t count = chosen.empty() ? units.count() : chosen.size();
  for (std::size_t turn = 0; turn < count && wants_more(evaluation, launch, settings); ++turn) {
    const std::vector<std::uint32_t> items =
        units.items_of(chosen.empty() ? turns[turn] : chosen[turn]);
    const std::size_t before = evaluation.outputs.size();
    try {
      reader.append(ranges.run(items), evaluation.outputs);
      evaluation.items += items.size();
    } catch (const Stop& stop) {
      if (stop.kind != Stop::Kind::TooManyPaths) throw;
      if (evaluation.abandoned_items == 0) evaluation.why_abandoned = stop.what();
      evaluation.abandoned_items += items.size();
    }
    if (evaluation.outputs.size() > before)
      add_real_values(real, items, 4 * ranges.steps(),
                      std::span(evaluation.outputs).subspan(before));
    add_steps(evaluation.steps, ranges.steps(), settings);
  }
  evaluation.observed = ranges.storage().observed();
  std::ranges::stable_sort(evaluation.outputs, {}, &Output::address);
  const auto repeats = std::ranges::unique(evaluation.outputs, {}, &Output::address);
  evaluation.outputs.erase(repeats.begin(), repeats.end());
  for (Output& output : evaluation.outputs) allow_liberties(output, licence);
  return evaluation;
}

Observations survey(const Program& program, const Launch& launch, const Licence& licence,
                    const Evaluation& sample) {
  const EvaluationSettings& settings = sample.settings;
  const std::array arithmetics{range_arithmetic(licence, settings.truths), real_arithmetic()};
  Machine machine(program, launch, *arithmetics[0],
                  {.finds_misuse = true, .excuses_breaches = settings.excuses_breaches});
  const Units units(program, launch);
  // Even a part in order may show the race that a scattered sample missed.
  const std::uint64_t limit =
      projected_steps(sample, launch) > kMostSurveySteps ? kMostSteps : 2 * kMostSurveySteps;
  std::uint64_t steps = 0;
  for (std::size_t unit = 0; unit < units.count(); ++unit) {
    if (steps > limit || machine.storage().remembered_cells() > kMostSurveyedCells)
      throw Stop(
          Stop::Kind::TooLong,
          "the launch is too large to be searched for races and overruns; try a smaller one");
    try {
      machine.run(units.items_of(unit));
    } catch (const Stop& stop) {
      if (stop.kind != Stop::Kind::TooManyPaths) throw;
      // Of its many ways, the one that real numbers take.
      machine.use(*arithmetics[1]);
      try {
        machine.run(units.items_of(unit));
      } catch (const Stop& on_that_way) {
        throw Stop(Stop::Kind::Doubtful, on_that_way.what());
      }
      machine.use(*arithmetics[0]);
    }
    add_steps(steps, machine.steps(), settings);
  }
  return machine.storage().observed();
}

}  // namespace clgauge::evaluator
