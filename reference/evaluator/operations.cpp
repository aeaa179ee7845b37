#include "reference/evaluator/operations.hpp"

#include <algorithm>
#include <utility>

#include "reference/formatting.hpp"

namespace clgauge::evaluator {
namespace {

// From the end of a predicate such as "ule" or "sgt".
int relations_in(std::string_view predicate, bool floating) {
  static const std::map<std::string_view, int> endings{{"eq", kEqual},
                                                       {"ne", kLess | kGreater},
                                                       {"lt", kLess},
                                                       {"le", kLess | kEqual},
                                                       {"gt", kGreater},
                                                       {"ge", kGreater | kEqual},
                                                       {"rd", kLess | kEqual | kGreater},
                                                       {"no", 0}};
  return endings.at(predicate.substr(predicate.size() - 2)) |
         (floating && predicate[0] == 'u' ? kUnordered : 0);
}

// The difference of two pointers is the same on every device, though neither address is.
bool subtracts_pointers(const IrInstruction& instruction) {
  return instruction.result.starts_with("%sub.ptr.");
}

// For the operands of an integer operation that may have no result.
std::string format_of(std::string_view opcode) {
  static const std::map<std::string_view, char> signs{
      {"add", '+'}, {"sub", '-'}, {"mul", '*'}, {"srem", '%'}, {"urem", '%'}};
  return formatted("{{}} {} {{}}", signs.contains(opcode) ? signs.at(opcode) : '/');
}

class OperationLowerer {
 public:
  OperationLowerer(Scope& scope, const IrInstruction& source)
      : scope_(scope), program_(scope.context.program), out_(scope.context.out), source_(source) {
    for (IrValue operand : source.operands) {
      if (operand.kind == IrValue::Kind::AddressValue && subtracts_pointers(source))
        operand.kind = IrValue::Kind::Address;
      operands_.push_back(scope.lanes_of(operand));
    }
  }

  Registers lower() {
    using enum IrInstruction::Form;
    switch (source_.form) {
      case Index: return index();
      case Negate: return out_.for_each_lane({Opcode::Negate, operands_[0].type}, operands_);
      case Binary: return binary();
      case Compare: return compare();
      case Cast: return cast();
      case Select: return out_.for_each_lane({Opcode::Select, operands_[1].type}, operands_);
      case Extract: return extract();
      case Insert: return insert();
      case Shuffle: return shuffle();
      default: throw Stop(Stop::Kind::Unsupported, source_.refusal);
    }
  }

 private:
  // Of a constant.
  [[nodiscard]] std::optional<Bits> known(const Registers& value, std::size_t lane = 0) const {
    return program_.registers[value[lane]].exact_bits(value.type);
  }

  // One step into `outer`, which then becomes the type that it selects.
  Instruction step_into(const IrType*& outer, Register address, const Registers& position) {
    const bool is_member = outer->kind == IrType::Kind::Struct;
    const std::size_t member = is_member ? known(position).value_or(outer->count) : 1;
    if (!outer->has_member(member))
      throw Stop(Stop::Kind::Unsupported, "an index that selects no member");
    scope_.records[source_.result] = outer->record;
    const IrType& whole = *std::exchange(outer, &outer->member(member));
    const std::size_t extent = is_member ? outer->size : whole.size;
    // An array of one element or none stands for a longer one, in a struct's last member.
    const bool is_bounded = extent - 1 < UINT32_MAX && (is_member || whole.count > 1);
    const Part part = is_member ? Part::Member : Part::Element;
    return {.opcode = Opcode::Offset,
            .type = position.type,
            .operands = {address, is_member ? out_.integer(1) : position[0]},
            .immediate = static_cast<std::int64_t>(whole.offset_of(member)),
            .result_type = kWord,
            .part = is_bounded ? part : Part::None,
            .extent = static_cast<std::uint32_t>(extent)};
  }

  Registers index() {
    const IrType* inner = source_.type;
    Register address = operands_[0][0];
    if (operands_.size() > 1 && operands_[1][0] != 0)
      address = out_.compute({Opcode::Offset,
                              operands_[1].type,
                              {address, operands_[1][0]},
                              static_cast<std::int64_t>(inner->size),
                              kWord});
    for (std::size_t i = 2; i < operands_.size(); ++i)
      address = out_.compute(step_into(inner, address, operands_[i]));
    return {kWord, {address}};
  }

  Registers binary() {
    using enum Opcode;
    static const std::map<std::string_view, Opcode> opcodes{{"fadd", Add},
                                                            {"fsub", Add},
                                                            {"fmul", Multiply},
                                                            {"fdiv", Call},
                                                            {"add", IntegerAdd},
                                                            {"sub", IntegerSubtract},
                                                            {"mul", IntegerMultiply},
                                                            {"and", And},
                                                            {"or", Or},
                                                            {"xor", Xor}};
    static const std::map<std::string_view, std::string_view> operations{
        {"sdiv", "divide"},     {"udiv", "divide"},    {"srem", "remainder"},
        {"urem", "remainder"},  {"shl", "shift_left"}, {"lshr", "shift_right"},
        {"ashr", "shift_right"}};
    const std::string_view name = source_.opcode;
    Instruction instruction{
        .opcode = operations.contains(name) ? IntegerCall : opcodes.at(name),
        .type = operands_[0].type.with_sign(!is_among(name, "udiv urem lshr shl")),
        .contracts = source_.contracts,
        .must_not_overflow =
            source_.must_not_overflow ||
            (operands_[0].size() > 1 && scope_.signed_vectors.contains(source_.result)),
        .is_on_pointers = subtracts_pointers(source_) && name == "sub"};
    if (!instruction.type.floating) instruction.note = out_.new_note(format_of(name));
    if (instruction.opcode == IntegerCall)
      instruction.operation = find_integer_operation(operations.at(name));
    if (name == "fdiv") instruction.function = find_function("divide");
    if (name == "fsub")
      operands_[1] = out_.for_each_lane({Negate, instruction.type}, {operands_[1]});
    return out_.for_each_lane(instruction, operands_);
  }

  Registers compare() {
    const Scalar compared = operands_[0].type.with_sign(source_.name[0] == 's');
    return out_.for_each_lane(
        {.opcode = compared.floating ? Opcode::Compare : Opcode::IntegerCompare,
         .type = compared,
         .immediate = relations_in(source_.name, compared.floating),
         .result_type = kBool,
         .is_on_pointers =
             source_.operands[0].type->is_pointer && !is_among(source_.name, "eq ne")},
        operands_);
  }

  Registers cast() {
    using enum Opcode;
    static const std::map<std::string_view, Opcode> opcodes{
        {"trunc", Resize},     {"zext", Resize},        {"sext", Resize},
        {"fpext", Convert},    {"fptrunc", Convert},    {"fptosi", ToInteger},
        {"fptoui", ToInteger}, {"sitofp", FromInteger}, {"uitofp", FromInteger},
        {"ptrtoint", Expose},  {"inttoptr", Resize}};
    const std::string_view name = source_.opcode;
    const IrType& target = *source_.type;
    require_registers(target);
    if (is_among(name, "bitcast addrspacecast") || subtracts_pointers(source_))
      return out_.reinterpret(operands_[0], target.scalar, target.count);
    return out_.for_each_lane({opcodes.at(name),
                               operands_[0].type.with_sign(name[0] == 's'),
                               {},
                               0,
                               target.scalar.with_sign(name == "fptosi")},
                              operands_);
  }

  // `chosen` if `position` is `lane`, and else `otherwise`.
  Register at_lane(const Registers& position, std::size_t lane, Scalar of, Register chosen,
                   Register otherwise) {
    if (const std::optional<Bits> fixed = known(position))
      return *fixed == lane ? chosen : otherwise;
    const Register is_lane = out_.compute(
        {Opcode::IntegerCompare, position.type, {position[0], out_.integer(lane)}, kEqual, kBool});
    return out_.compute({Opcode::Select, of, {is_lane, chosen, otherwise}});
  }

  Registers extract() {
    const Registers& vector = operands_[0];
    Register chosen = out_.new_register();
    for (std::size_t lane = 0; lane < vector.size(); ++lane)
      chosen = at_lane(operands_[1], lane, vector.type, vector[lane], chosen);
    return {vector.type, {chosen}};
  }

  Registers insert() {
    Registers vector = operands_[0];
    for (std::size_t lane = 0; lane < vector.size(); ++lane)
      vector.registers[lane] =
          at_lane(operands_[2], lane, vector.type, operands_[1][0], vector[lane]);
    return vector;
  }

  Registers shuffle() {
    Registers sources = operands_[0];
    std::ranges::copy(operands_[1].registers, std::back_inserter(sources.registers));
    Registers shuffled{sources.type, operands_[2].registers};
    for (std::size_t lane = 0; lane < shuffled.size(); ++lane) {
      if (const std::optional<Bits> position = known(operands_[2], lane))
        shuffled.registers[lane] = sources[*position];
    }
    return shuffled;
  }

  Scope& scope_;
  const Program& program_;
  Assembler& out_;
  const IrInstruction& source_;
  std::vector<Registers> operands_;
};

}  // namespace

Registers lower_operation(Scope& scope, const IrInstruction& instruction) {
  return OperationLowerer(scope, instruction).lower();
}

}  // namespace clgauge::evaluator
