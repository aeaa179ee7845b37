// The operands of a case that is judged call by call. Each call's depend only on the settings, the
// rule and the call's number.
#pragma once

#include "harness/inputs/inputs.hpp"
#include "harness/inputs/operand_sampler.hpp"
#include "reference/call_rule.hpp"

namespace clgauge {

// Each operand as the source spells it; empty for one that comes from memory.
using Literals = std::array<std::string, kMaxArity>;

// One call expression in a kernel.
struct CallSite {
  Literals literals{};
  LaneOperands operands{};  // the literals' values, and harmless ones for the others
  bool varies = true;       // or else it is called once, on `operands`
  bool everyday = true;     // whether its literals are everyday arguments
};

enum class Drawn : std::uint8_t { Nothing, Everyday, Other };

// Special values, or all values if there are no more than the samples asked for; then everyday
// arguments; then samples. A lane that the rule does not admit is drawn again.
class CallInputs {
 public:
  // Beside literals a few hundred lanes do, since the literal is what is under test.
  CallInputs(const CallRule& rule, const InputSettings& settings, bool beside_literals);

  [[nodiscard]] const CallRule& rule() const { return rule_; }
  [[nodiscard]] const OperandSampler& sampler() const { return sampler_; }
  [[nodiscard]] std::uint64_t calls(const CallSite& site) const { return site.varies ? calls_ : 1; }
  // After Nothing, `operands` holds nothing of use.
  Drawn draw(const CallSite& site, std::uint64_t call, LaneOperands& operands) const;
  // Gives the site harmless operands. False if no valid program can call it.
  bool complete(CallSite& site) const;
  // The one site of a case without literals; or none, if no valid program can call it.
  [[nodiscard]] std::vector<CallSite> plain_sites() const;

 private:
  struct Place {
    std::uint64_t call;
    std::size_t lane;
  };

  [[nodiscard]] std::uint64_t listed_lanes() const;
  [[nodiscard]] Operands listed(std::uint64_t index) const;
  [[nodiscard]] bool is_everyday(std::uint64_t call) const;
  [[nodiscard]] Operands first_choice(Place place) const;
  void put(const CallSite& site, std::size_t lane, Operands drawn, LaneOperands& operands) const;

  const CallRule& rule_;
  const Overload& overload_;
  OperandSampler sampler_;
  std::vector<Operands> specials_;
  std::optional<Enumeration> enumeration_;
  std::uint64_t listed_calls_ = 0;
  std::uint64_t everyday_calls_ = 0;
  std::uint64_t calls_ = 0;
};

}  // namespace clgauge
