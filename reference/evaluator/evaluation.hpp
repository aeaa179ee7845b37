// What a kernel may write, for all its work-items or a sample of them.
#pragma once

#include <functional>
#include <set>

#include "reference/evaluator/machine.hpp"
#include "reference/evaluator/output.hpp"

namespace clgauge::evaluator {

// The work-items that must run together: a group if they share anything, and else one alone.
class Units {
 public:
  Units(const Program& program, const Launch& launch);

  [[nodiscard]] std::size_t count() const { return volume(launch_.global) / size(); }
  [[nodiscard]] std::size_t size() const { return in_groups_ ? volume(launch_.local) : 1; }
  [[nodiscard]] std::vector<std::uint32_t> items_of(std::size_t unit) const;
  [[nodiscard]] std::size_t unit_of(std::uint32_t item) const;

 private:
  const Launch& launch_;
  bool in_groups_;
};

struct EvaluationSettings {
  std::uint64_t items = 0;  // how many to evaluate; 0 for as many as time allows
  bool excuses_breaches = false;
  std::function<void()> heartbeat{};
  std::set<std::size_t> units{};  // if there are any, just these are evaluated
  Truths truths = Truths::Screened;
};

struct Evaluation {
  std::vector<Output> outputs;  // by address
  std::uint64_t items = 0;      // that were evaluated to their end
  std::uint64_t abandoned_items = 0;
  std::string why_abandoned{};  // why the first of those was given up
  std::uint64_t steps = 0;
  Observations observed{};
  EvaluationSettings settings{};  // that it was made with
};

// Both throw Stop.
Evaluation evaluate(const Program& program, const Launch& launch, const Licence& licence,
                    const EvaluationSettings& settings);

// Looks for undefined behaviour in every work-item, of which `sample` has some.
Observations survey(const Program& program, const Launch& launch, const Licence& licence,
                    const Evaluation& sample);

}  // namespace clgauge::evaluator
