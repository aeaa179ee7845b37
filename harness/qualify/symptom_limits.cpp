#include "harness/qualify/symptom_limits.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/plan/selection.hpp"

namespace clgauge {
namespace {

using Symptoms = std::vector<PlacedSymptom>;

constexpr std::size_t kMostPlaces = 8;
// Places next to each other stay apart if their errors differ by this many powers of two.
constexpr int kTellingDifference = 4;
// Of two like draws, one has this many failures in a zone and the other none once in 2^32 times.
constexpr double kFewestBeyondChance = 32;

bool share_a_line(const PlacedSymptom& a, const PlacedSymptom& b) {
  return a.kind == b.kind && a.place.is_along(b.place);
}

// How much is given away by joining two places, the second of which follows the first.
std::int64_t cost_of_joining(const PlacedSymptom& a, const PlacedSymptom& b) {
  const bool differ = a.off && b.off && std::abs(*a.off - *b.off) >= kTellingDifference;
  return std::max<std::int64_t>(b.place.first - a.place.last - 1, 0) + (differ ? 1 : 0);
}

void append_joined(std::span<const PlacedSymptom> line, Symptoms& to) {
  std::vector<std::pair<std::int64_t, std::size_t>> cuts;
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (const std::int64_t cost = cost_of_joining(line[i - 1], line[i]); cost > 0)
      cuts.emplace_back(cost, i);
  }
  std::ranges::sort(cuts, std::greater());
  cuts.resize(std::min(cuts.size(), kMostPlaces - 1));
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (i == 0 || std::ranges::contains(cuts | std::views::values, i)) {
      to.push_back(line[i]);
      continue;
    }
    PlacedSymptom& joined = to.back();
    joined.place.last = std::max(joined.place.last, line[i].place.last);
    if (joined.count) *joined.count += line[i].count.value_or(0);
    joined.off = std::max(joined.off, line[i].off);
  }
}

std::string entry_text(const PlacedSymptom& symptom) {
  std::string text = place_text(symptom.place);
  if (symptom.count) text += formatted(" n={}", *symptom.count);
  if (symptom.off) text += formatted(" off=2^{}", *symptom.off);
  return text;
}

PlacedSymptom parse_entry(const std::string& kind, const std::string& text) {
  constexpr double kLargestExponent = 2000;
  const std::vector<std::string> words = words_of(text);
  const std::optional<Place> place = words.empty() ? std::nullopt : parse_place(words.front());
  if (!place) {
    throw UsageError(formatted(
        "'{:.40}' does not start with a place, such as x=1..8, out[0..3] or anywhere", text));
  }
  PlacedSymptom symptom{kind, *place};
  for (const std::string& word : std::span(words).subspan(1)) {
    const double exponent = word.starts_with("off=2^") ? parse_real(word.substr(6)) : kNan;
    if (word.starts_with("n=")) {
      symptom.count = parse_count(word.substr(2), "n", 0, UINT64_MAX);
    } else if (std::fabs(exponent) <= kLargestExponent && exponent == std::trunc(exponent)) {
      symptom.off = static_cast<int>(exponent);
    } else {
      throw UsageError(formatted("'{:.40}' is neither n=N nor off=2^E; start a note with #", word));
    }
  }
  return symptom;
}

// "nan: anywhere" holds a "second nan" too.
const PlacedSymptom* limit_for(const PlacedSymptom& symptom, const Symptoms& limits) {
  auto found = std::ranges::find_if(limits, [&](const PlacedSymptom& limit) {
    return limit.kind == symptom.kind && limit.place.contains(symptom.place);
  });
  if (found == limits.end()) {
    found = std::ranges::find_if(limits, [&](const PlacedSymptom& limit) {
      return limit.place.axis == Place::Axis::Anywhere && symptom.kind.ends_with(' ' + limit.kind);
    });
  }
  return found == limits.end() ? nullptr : &*found;
}

}  // namespace

Symptoms summarise(Symptoms symptoms) {
  std::ranges::sort(symptoms);
  Symptoms summary;
  for (const auto line : symptoms | std::views::chunk_by(share_a_line))
    append_joined(line, summary);
  return summary;
}

std::vector<std::string> symptom_texts(const Symptoms& symptoms) {
  std::vector<std::string> texts;
  for (const auto line : symptoms | std::views::chunk_by(share_a_line)) {
    texts.push_back(line.front().kind + ": " +
                    join(line | std::views::transform(entry_text), ", "));
  }
  return texts;
}

Symptoms parse_symptoms(const std::string& text) {
  const std::size_t colon = text.find(':');
  const std::string kind = lowercase(trimmed(text.substr(0, colon)));
  if (colon == std::string::npos || !is_kind_name(kind))
    throw UsageError("a kind of failure and a colon must follow `with`, as in `with nan: x=1..8`");
  Symptoms symptoms;
  for (const std::string& entry : split(text.substr(colon + 1), ','))
    symptoms.push_back(parse_entry(kind, entry));
  return symptoms;
}

Symptoms beyond_limits(const Symptoms& symptoms, const Symptoms& limits) {
  // Each argument counts the same failures again.
  std::map<std::pair<const PlacedSymptom*, std::string>, std::uint64_t> totals;
  for (const PlacedSymptom& symptom : symptoms)
    totals[{limit_for(symptom, limits), symptom.place.name}] += symptom.count.value_or(0);
  Symptoms beyond;
  std::ranges::copy_if(symptoms, std::back_inserter(beyond), [&](const PlacedSymptom& symptom) {
    const PlacedSymptom* const limit = limit_for(symptom, limits);
    return limit == nullptr || (limit->off && symptom.off > limit->off) ||
           (limit->count && totals.at({limit, symptom.place.name}) > *limit->count);
  });
  return beyond;
}

Symptoms surely_elsewhere(const Symptoms& symptoms, const Symptoms& limits, double growth) {
  Symptoms elsewhere;
  std::ranges::copy_if(symptoms, std::back_inserter(elsewhere), [&](const PlacedSymptom& symptom) {
    return symptom.place.axis == Place::Axis::Argument &&
           static_cast<double>(symptom.count.value_or(0)) >= kFewestBeyondChance * growth &&
           limit_for(symptom, limits) == nullptr;
  });
  return elsewhere;
}

}  // namespace clgauge
