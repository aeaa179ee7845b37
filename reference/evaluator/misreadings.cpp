#include "reference/evaluator/misreadings.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "reference/evaluator/assembler.hpp"
#include "reference/formatting.hpp"

namespace clgauge::evaluator {
namespace {

constexpr Scalar kSingle{32, true};

bool calls(const Instruction& instruction, std::string_view operation) {
  return instruction.opcode == Opcode::Call && instruction.function->operation == operation;
}

bool is_double_arithmetic(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  return instruction.type.bits == 64 && instruction.result_type.floating &&
         (opcode == Opcode::Add || opcode == Opcode::Multiply || opcode == Opcode::Call);
}

// Puts the instructions that `write` appends in the place of one, and gives it their result.
template <class Write>
void replace(Program& program, std::size_t position, Write write) {
  const Instruction original = program.code[position];
  Assembler out(program);
  out.move_to(original.location);
  program.code[position] = {Opcode::Jump, {}, {}, static_cast<std::int64_t>(out.position())};
  const Register result = write(out, original);
  out.append({.opcode = Opcode::Convert,
              .type = program.code.back().result_type,
              .operands = {result},
              .result_type = original.result_type,
              .result = original.result});
  out.append({Opcode::Jump, {}, {}, static_cast<std::int64_t>(position + 1)});
}

Register in_float(Assembler& out, Instruction instruction) {
  for (std::size_t i = 0; i < kMaxArity; ++i) {
    Register& operand = instruction.operands[i];
    if (operand != 0 &&
        (instruction.function == nullptr || instruction.function->signature.operands[i].is_same()))
      operand = out.compute({Opcode::Convert, instruction.type, {operand}, 0, kSingle});
  }
  instruction.type = instruction.result_type = kSingle;
  return out.compute(instruction);
}

// a * k / N, read as a * (k / N) with the quotient truncated; k is the factor number `numerator`.
Register with_truncated_quotient(Assembler& out, const Instruction& division,
                                 const std::vector<Register>& factors, std::size_t numerator) {
  const Scalar type = division.type;
  const Scalar whole = kWord.with_sign(true);
  const auto integer = [&](Register which) {
    return out.compute({Opcode::ToInteger, type, {which}, 0, whole});
  };
  const Register quotient =
      out.compute({.opcode = Opcode::IntegerCall,
                   .type = whole,
                   .operands = {integer(factors[numerator]), integer(division.operands[1])},
                   .operation = find_integer_operation("divide")});
  Register product = out.compute({Opcode::FromInteger, whole, {quotient}, 0, type});
  for (std::size_t i = 0; i < factors.size(); ++i) {
    if (i != numerator) product = out.compute({Opcode::Multiply, type, {product, factors[i]}});
  }
  return product;
}

class Misreader {
 public:
  Misreader(const Program& program, const std::function<bool(const Misreading&)>& visit)
      : program_(program), visit_(visit) {
    for (const Instruction& instruction : program.code) {
      if (instruction.result != 0 && instruction.opcode != Opcode::Forget)
        writers_.emplace(instruction.result, &instruction);
    }
  }

  void offer_all() {
    offer_contraction();
    offer_integer_divisions();
    offer_demotions();
    offer_replacements();
  }

 private:
  void offer(const Misreading& misreading) { wanted_ = wanted_ && visit_(misreading); }

  void offer_contraction() {
    Misreading fused{"a multiply and an add fused despite FP_CONTRACT OFF", program_};
    bool changed = false;
    for (Instruction& instruction : fused.program.code) {
      if (instruction.opcode == Opcode::Add || instruction.opcode == Opcode::Multiply)
        changed |= !std::exchange(instruction.contracts, true);
    }
    if (changed) offer(fused);
  }

  // The instruction that computed a register, looking through copies and conversions.
  [[nodiscard]] const Instruction* source_of(Register which) const {
    for (std::size_t depth = 0; depth < 16 && writers_.count(which) == 1; ++depth) {
      const Instruction* const writer = writers_.find(which)->second;
      if (writer->opcode != Opcode::Move && writer->opcode != Opcode::Convert) return writer;
      which = writer->operands[0];
    }
    return nullptr;
  }

  [[nodiscard]] std::string name_of(Register which) const {
    const Instruction* const conversion = source_of(which);
    if (conversion == nullptr) {
      const Floats constant = program_.registers[which].floats(kWord);
      return constant.is_point() ? decimal_text(constant.low) : "";
    }
    const auto read = writers_.find(conversion->operands[0]);
    const auto name = read == writers_.end()
                          ? program_.variable_names.end()
                          : program_.variable_names.find(read->second->operands[0]);
    return name == program_.variable_names.end() ? "an integer" : name->second;
  }

  [[nodiscard]] bool is_whole(Register which) const {
    if (const Instruction* const source = source_of(which))
      return source->opcode == Opcode::FromInteger;
    const auto* const constant = std::get_if<Floats>(&program_.registers[which].content);
    return constant != nullptr && constant->is_point() &&
           constant->low == std::trunc(constant->low);
  }

  void collect_factors(Register which, std::vector<Register>& factors) const {
    const auto writer = writers_.find(which);
    if (writers_.count(which) != 1 || writer->second->opcode != Opcode::Multiply)
      return factors.push_back(which);
    collect_factors(writer->second->operands[0], factors);
    collect_factors(writer->second->operands[1], factors);
  }

  [[nodiscard]] std::vector<Register> factors_at(std::size_t position) const {
    std::vector<Register> factors;
    collect_factors(program_.code[position].operands[0], factors);
    return factors;
  }

  // One line may stand for several divisions: a vector's lanes, or the calls of a helper.
  void offer_integer_divisions() {
    std::map<std::pair<Location, std::size_t>, std::vector<std::size_t>> by_line_and_factor;
    for (std::size_t position = 0; position < program_.code.size(); ++position) {
      const Instruction& division = program_.code[position];
      if (!calls(division, "divide") || !is_whole(division.operands[1])) continue;
      const std::vector<Register> factors = factors_at(position);
      for (std::size_t i = 0; i < factors.size(); ++i) {
        if (is_whole(factors[i])) by_line_and_factor[{division.location, i}].push_back(position);
      }
    }
    for (const auto& [site, positions] : by_line_and_factor) {
      if (!wanted_) return;
      Misreading truncated{
          formatted("{} / {} done in integers", name_of(factors_at(positions[0])[site.second]),
                    name_of(program_.code[positions[0]].operands[1])),
          program_, nullptr, program_.locations[site.first]};
      for (const std::size_t position : positions) {
        replace(truncated.program, position,
                [&, numerator = site.second](Assembler& out, const Instruction& division) {
                  return with_truncated_quotient(out, division, factors_at(position), numerator);
                });
      }
      offer(truncated);
    }
  }

  void offer_demotions() {
    std::map<Location, std::vector<std::size_t>> by_line;
    for (std::size_t position = 0; position < program_.code.size(); ++position) {
      if (!is_double_arithmetic(program_.code[position])) continue;
      by_line[0].push_back(position);
      by_line[program_.code[position].location].push_back(position);
    }
    for (const auto& [line, positions] : by_line) {
      if (!wanted_) return;
      Misreading demoted{"double arithmetic done in float", program_, nullptr,
                         line == 0 ? "" : program_.locations[line]};
      for (const std::size_t position : positions) replace(demoted.program, position, in_float);
      offer(demoted);
    }
  }

  void offer_replacement(const Function& called, const Function& other) {
    const std::string call = other.expression.substr(0, other.expression.find(", &second"));
    Misreading replaced{formatted("{}{} in the place of {}", call,
                                  call == other.expression ? "" : ")", called.expression),
                        program_, &called};
    replaced.is_shortcut = called.family == Family::Native || other.family == Family::Native;
    for (Instruction& instruction : replaced.program.code) {
      if (instruction.function != &called) continue;
      if (!other.has_overload(instruction.type.format())) return;
      instruction.function = &other;
    }
    offer(replaced);
  }

  void offer_replacements() {
    std::set<const Function*> called;
    for (const Instruction& instruction : program_.code) {
      if (instruction.opcode == Opcode::Call) called.insert(instruction.function);
    }
    for (const Function* const function : called) {
      for (const Function& other : function_table()) {
        const bool is_cheap_twin =
            other.operation == function->operation && other.family == Family::Native;
        const bool is_another = other.operation != function->operation &&
                                other.name == other.operation && other.family != Family::Part;
        if (wanted_ && &other != function && other.signature == function->signature &&
            (is_another || is_cheap_twin))
          offer_replacement(*function, other);
      }
    }
  }

  const Program& program_;
  const std::function<bool(const Misreading&)>& visit_;
  std::multimap<Register, const Instruction*> writers_;
  bool wanted_ = true;
};

}  // namespace

void for_each_misreading(const Program& program,
                         const std::function<bool(const Misreading&)>& visit) {
  Misreader(program, visit).offer_all();
}

Program with_constant_for(Program program, const Function& function, double value) {
  const Register constant = Assembler(program).floating(value);
  for (Instruction& instruction : program.code) {
    if (instruction.function != &function || !instruction.result_type.floating) continue;
    instruction.opcode = Opcode::Move;
    instruction.operands = {constant};
  }
  return program;
}

}  // namespace clgauge::evaluator
