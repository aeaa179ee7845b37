// Finds the expressions whose value depends on the order of their operands, which C leaves open, as
// in next(&state) - next(&state). Without optimisation, a value's definitions are its expression.
#pragma once

#include <map>
#include <set>

#include "reference/evaluator/ir.hpp"

namespace clgauge::evaluator {

// Is shown the instructions of one function, in order.
class OperandOrder {
 public:
  explicit OperandOrder(const IrFunction& function) : function_(function) {}

  void start_block();
  // `callee` has been shown the helper that the instruction calls, if any.
  [[nodiscard]] bool matters_at(const IrInstruction& instruction, const OperandOrder* callee);

 private:
  // A variable such as "%s", a member such as "%s/1", or what one points to, as "*%p".
  using Place = std::string;

  struct Effects {
    std::set<Place> reads;
    std::set<Place> writes;

    [[nodiscard]] bool clash_with(const Effects& other) const;
    void add(const Effects& other);
  };

  [[nodiscard]] Place place_of(const IrValue& pointer) const;
  void note_place(const IrInstruction& instruction);
  void note_initialiser(const IrInstruction& instruction);
  void pass_on_store(const IrInstruction& store, const Effects& effects);
  [[nodiscard]] bool writes_through(std::size_t position) const;
  [[nodiscard]] Effects own_effects(const IrInstruction& instruction,
                                    const OperandOrder* callee) const;

  const IrFunction& function_;
  std::set<std::string_view> variables_;
  std::map<std::string_view, Place> places_;
  std::map<std::string_view, std::string_view> last_loads_;  // by pointer
  std::map<std::string_view, Effects> expressions_;
  // A struct or a list passes through memory; these are the effects of what was put there.
  std::map<Place, Effects> temporaries_;
  Place initialised_;  // the variable that was just declared, while it counts as one of them
  std::string_view initialiser_;  // its location
  Effects all_;
};

}  // namespace clgauge::evaluator
