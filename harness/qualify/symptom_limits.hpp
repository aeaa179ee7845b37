// A case's symptoms as limits: few enough to review, and tight enough that no new fault fits in.
#pragma once

#include "harness/model/results.hpp"

namespace clgauge {

// Joins neighbouring places, and leaves a few for each kind and argument or buffer.
std::vector<PlacedSymptom> summarise(std::vector<PlacedSymptom> symptoms);

// A text for each kind and argument or buffer, such as "value: x=4..8 n=8 off=2^-18, x=inf n=1".
std::vector<std::string> symptom_texts(const std::vector<PlacedSymptom>& symptoms);
// Reads one such text. Throws UsageError.
std::vector<PlacedSymptom> parse_symptoms(const std::string& text);

// Both give the symptoms that break the limits.

// For the very inputs that the limits were made with: any other place, count or size.
std::vector<PlacedSymptom> beyond_limits(const std::vector<PlacedSymptom>& symptoms,
                                         const std::vector<PlacedSymptom>& limits);
// For another draw of inputs, up to `growth` times as many: only other places, and only where
// failures are so common that the earlier draw cannot have missed them by chance.
std::vector<PlacedSymptom> surely_elsewhere(const std::vector<PlacedSymptom>& symptoms,
                                            const std::vector<PlacedSymptom>& limits,
                                            double growth);

}  // namespace clgauge
