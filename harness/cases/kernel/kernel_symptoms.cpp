#include "harness/cases/kernel/kernel_symptoms.hpp"

#include <map>

#include "harness/judge/symptom_map.hpp"

namespace clgauge {
namespace {

// A larger buffer is divided into this many stretches, each with one entry for a kind.
constexpr std::size_t kMostStretches = 256;

std::pair<Symptom, std::optional<int>> symptom_and_size(const Readback& readback,
                                                        const evaluator::Output& output) {
  if (readback.is_unwritten(element_of(output))) return {Symptom::Unwritten, std::nullopt};
  const Format& format = output.type.floating ? output.type.format() : kLong;
  const Real got = output.number(bits_at(readback.buffers, output));
  const Real truth = output.real.value_or(output.bounds().low);
  const Symptom symptom =
      symptom_of(format, static_cast<double>(got), truth, is_subnormal_once_rounded(format, truth));
  return {symptom, size_of(symptom, format, got, truth)};
}

}  // namespace

std::vector<PlacedSymptom> kernel_symptoms(const KernelModel& model, const Readback& readback,
                                           std::span<const evaluator::Output* const> wrong) {
  std::map<std::tuple<Symptom, std::size_t, std::size_t>, PlacedSymptom> stretches;
  for (const evaluator::Output* output : wrong) {
    const std::size_t argument = evaluator::object_at(output->address) - 1;
    const evaluator::Parameter& parameter = model.program.signature.parameters.at(argument);
    const std::size_t element_size = std::max<std::size_t>(parameter.element().size, 1);
    const std::size_t offset = evaluator::offset_at(output->address);
    const auto element = static_cast<std::int64_t>(offset / element_size);
    const std::size_t stretch =
        offset / element_size * element_size * kMostStretches / readback.buffers[argument].size();
    const auto [symptom, size] = symptom_and_size(readback, *output);

    const auto [entry, is_new] = stretches.try_emplace({symptom, argument, stretch});
    PlacedSymptom& placed = entry->second;
    if (is_new) {
      placed = {std::string(name_of(symptom)),
                {Place::Axis::Buffer, parameter.name, element, element}};
    }
    placed.place.first = std::min(placed.place.first, element);
    placed.place.last = std::max(placed.place.last, element);
    placed.count = placed.count.value_or(0) + 1;
    placed.off = std::max(placed.off, size);
  }
  std::vector<PlacedSymptom> all;
  all.reserve(stretches.size());
  for (auto& [key, placed] : stretches) all.push_back(std::move(placed));
  return all;
}

}  // namespace clgauge
