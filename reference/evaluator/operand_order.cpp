#include "reference/evaluator/operand_order.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "reference/formatting.hpp"

namespace clgauge::evaluator {
namespace {

std::string variable_of(const std::string& place) { return place.substr(0, place.find('/')); }

bool is_part_of(const std::string& part, const std::string& whole) {
  return part.starts_with(whole) && (part.size() == whole.size() || part[whole.size()] == '/');
}

bool have_in_common(const std::set<std::string>& some, const std::set<std::string>& others) {
  return std::ranges::any_of(some, [&](const std::string& one) {
    return std::ranges::any_of(others, [&](const std::string& other) {
      return is_part_of(one, other) || is_part_of(other, one);
    });
  });
}

// Clang keeps each parameter in a variable of this name.
std::string pointee_of(const IrParameter& parameter) {
  return formatted("*{}.addr", parameter.name);
}

bool builtin_writes_through(std::string_view symbol, std::size_t position) {
  if (symbol.starts_with("@llvm.")) return symbol.starts_with("@llvm.mem") && position == 0;
  return !symbol.contains("vload") && !symbol.contains("printf") && !symbol.contains("prefetch");
}

}  // namespace

bool OperandOrder::Effects::clash_with(const Effects& other) const {
  return have_in_common(writes, other.reads) || have_in_common(writes, other.writes) ||
         have_in_common(other.writes, reads);
}

void OperandOrder::Effects::add(const Effects& other) {
  reads.insert(other.reads.begin(), other.reads.end());
  writes.insert(other.writes.begin(), other.writes.end());
}

// The two sides of a ?: fill the same temporary.
void OperandOrder::start_block() {
  for (Effects& effects : temporaries_ | std::views::values) effects = {};
}

OperandOrder::Place OperandOrder::place_of(const IrValue& pointer) const {
  const auto known = places_.find(pointer.name);
  return known == places_.end() ? Place(pointer.name) : known->second;
}

void OperandOrder::note_place(const IrInstruction& instruction) {
  using enum IrInstruction::Form;
  if (instruction.form == Allocate) {
    variables_.insert(instruction.result);
    temporaries_.try_emplace(Place(instruction.result));
  } else if (instruction.form == Index || instruction.opcode == "addrspacecast") {
    Place place = place_of(instruction.operands[0]);
    if (instruction.type->kind == IrType::Kind::Struct && instruction.operands.size() == 3)
      place += formatted("/{}", instruction.operands[2].bits);
    places_[instruction.result] = place;
  } else if (instruction.type != nullptr && instruction.type->is_pointer) {
    places_[instruction.result] =
        "*" + (instruction.form == Load ? place_of(instruction.operands[0]) : Place());
  }
}

// The stores of an initialiser list follow the declaration, and all have the list's location.
void OperandOrder::note_initialiser(const IrInstruction& instruction) {
  using enum IrInstruction::Form;
  const auto is_initialised = [&](const IrValue& operand) {
    return variable_of(place_of(operand)) == initialised_;
  };
  if (instruction.form == Declare) {
    temporaries_.erase(std::exchange(initialised_, place_of(instruction.operands[0])));
    temporaries_.erase(initialised_);
    initialiser_ = "";
  } else if (instruction.form != Index &&
             std::ranges::any_of(instruction.operands, is_initialised)) {
    const bool sets_it = instruction.form == Store && is_initialised(instruction.operands[1]);
    if (sets_it && initialiser_.empty()) {
      initialiser_ = instruction.location;
      temporaries_.try_emplace(initialised_);
    }
    if (!initialiser_.empty() && (!sets_it || initialiser_ != instruction.location))
      temporaries_.erase(std::exchange(initialised_, ""));
  }
}

bool OperandOrder::writes_through(std::size_t position) const {
  const std::vector<IrParameter>& parameters = function_.parameters;
  if (parameters.at(position).copied != nullptr) return false;
  return std::ranges::any_of(all_.writes, [&](const Place& place) {
    const auto owner = std::ranges::find(parameters, variable_of(place), pointee_of);
    // A pointer of the function's own may be a copy of any parameter.
    if (owner == parameters.end())
      return place.starts_with('*') || variable_of(place) == parameters[position].name;
    return owner == parameters.begin() + static_cast<std::ptrdiff_t>(position);
  });
}

OperandOrder::Effects OperandOrder::own_effects(const IrInstruction& instruction,
                                                const OperandOrder* callee) const {
  using enum IrInstruction::Form;
  if (instruction.form == Load) return {{place_of(instruction.operands[0])}, {}};
  if (instruction.form == Store) return {{}, {place_of(instruction.operands[1])}};
  Effects effects;
  for (std::size_t i = 0; instruction.form == Call && i < instruction.operands.size(); ++i) {
    if (!instruction.operands[i].type->is_pointer) continue;
    const bool writes =
        callee != nullptr ? callee->writes_through(i) : builtin_writes_through(instruction.name, i);
    (writes ? effects.writes : effects.reads).insert(place_of(instruction.operands[i]));
  }
  if (callee == nullptr) return effects;
  for (const auto kind : {&Effects::reads, &Effects::writes}) {
    std::ranges::copy_if(callee->all_.*kind, std::inserter(effects.*kind, (effects.*kind).end()),
                         [](const Place& place) { return place.starts_with('@'); });
  }
  return effects;
}

// An assignment has the value that it stores, and x++ the one that it loaded.
void OperandOrder::pass_on_store(const IrInstruction& store, const Effects& effects) {
  for (const std::string_view value :
       {store.operands[0].name, last_loads_[store.operands[1].name]}) {
    if (value.starts_with('%') && !variables_.contains(value)) expressions_[value].add(effects);
  }
}

bool OperandOrder::matters_at(const IrInstruction& instruction, const OperandOrder* callee) {
  note_initialiser(instruction);
  Effects expression;
  bool matters = false;
  for (const IrValue& operand : instruction.operands) {
    const auto temporary = instruction.form == IrInstruction::Form::Index
                               ? temporaries_.end()
                               : temporaries_.find(variable_of(place_of(operand)));
    Effects effects = std::move(expressions_[operand.name]);
    expressions_.erase(operand.name);
    if (temporary != temporaries_.end()) effects.add(std::exchange(temporary->second, {}));
    matters |= instruction.form != IrInstruction::Form::Phi && expression.clash_with(effects);
    expression.add(effects);
  }
  const Effects own = own_effects(instruction, callee);
  all_.add(own);
  const auto is_temporary = [&](const Place& place) {
    return temporaries_.contains(variable_of(place));
  };
  for (const auto kind : {&Effects::reads, &Effects::writes}) {
    std::ranges::copy_if(own.*kind, std::inserter(expression.*kind, (expression.*kind).end()),
                         std::not_fn(is_temporary));
  }
  for (const Place& place : own.writes | std::views::filter(is_temporary))
    temporaries_[variable_of(place)] = expression;
  note_place(instruction);
  if (instruction.form == IrInstruction::Form::Load)
    last_loads_[instruction.operands[0].name] = instruction.result;
  if (instruction.form == IrInstruction::Form::Store) pass_on_store(instruction, expression);
  if (!instruction.result.empty()) expressions_[instruction.result] = std::move(expression);
  return matters;
}

}  // namespace clgauge::evaluator
