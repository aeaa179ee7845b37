#include "reference/evaluator/operations.hpp"

#include <algorithm>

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

class OperationLowerer {
 public:
  explicit OperationLowerer(Scope& scope) : scope_(scope), out_(scope.shop.out) {}

  Lanes lower(Statement& statement) {
    using Handler = Lanes (OperationLowerer::*)(Statement&);
    static const std::map<std::string_view, Handler> handlers{
        {"getelementptr", &OperationLowerer::index},
        {"icmp", &OperationLowerer::compare},
        {"fcmp", &OperationLowerer::compare},
        {"fneg", &OperationLowerer::negate},
        {"select", &OperationLowerer::select},
        {"extractelement", &OperationLowerer::extract},
        {"insertelement", &OperationLowerer::insert},
        {"shufflevector", &OperationLowerer::shuffle}};
    const auto handler = handlers.find(statement.opcode);
    if (handler != handlers.end()) return (this->*handler->second)(statement);
    const auto is_in_opcode = [&](std::string_view part) {
      return statement.opcode.find(part) != std::string_view::npos;
    };
    return std::ranges::any_of(std::array{"trunc", "ext", "cast", "to"}, is_in_opcode)
               ? cast(statement)
               : binary(statement);
  }

 private:
  Lanes index(Statement& statement) {
    Tokens& tokens = statement.tokens;
    const IrType* inner = &scope_.type(tokens);
    tokens.expect(",");
    Register address = scope_.typed_value(tokens)[0];
    for (bool first = true; tokens.peek().starts_with('i'); first = false) {
      Lanes position = scope_.typed_value(tokens);
      const std::optional<Bits> known =
          scope_.shop.program.registers[position[0]].exact_bits(position.type);
      const bool is_member = !first && inner->kind == IrType::Kind::Struct;
      const std::size_t bytes = first ? inner->size : step_into(inner, known.value_or(0));
      if (is_member) position.registers = {out_.integer(1)};
      if (bytes != 0 && position[0] != 0)
        address = out_.compute({Opcode::Offset,
                                position.type,
                                {address, position[0]},
                                static_cast<std::int64_t>(bytes),
                                kWord});
    }
    return {kWord, {address}};
  }

  std::vector<Lanes> two_values(Tokens& tokens) {
    const IrType& of = scope_.type(tokens);
    return {scope_.value(tokens, of), scope_.value(tokens, of)};
  }

  Lanes binary(Statement& statement) {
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
    const auto opcode = opcodes.find(statement.opcode);
    if (opcode == opcodes.end() && !operations.contains(statement.opcode))
      statement.tokens.refuse();
    Instruction instruction{.opcode = opcode == opcodes.end() ? IntegerCall : opcode->second,
                            .contracts = statement.has("contract"),
                            .must_not_overflow = statement.has("nsw")};
    if (instruction.opcode == IntegerCall)
      instruction.operation = find_integer_operation(operations.at(statement.opcode));
    std::vector<Lanes> operands = two_values(statement.tokens);
    instruction.type = instruction.result_type = operands[0].type.with_sign(
        statement.opcode[0] != 'u' && statement.opcode != "lshr" && statement.opcode != "shl");
    if (statement.opcode == "fdiv") instruction.function = find_function("divide");
    if (statement.opcode == "fsub")
      operands[1] = out_.for_each_lane({Negate, instruction.type}, {operands[1]});
    return out_.for_each_lane(instruction, operands);
  }

  Lanes negate(Statement& statement) {
    const Lanes operand = scope_.typed_value(statement.tokens);
    return out_.for_each_lane({Opcode::Negate, operand.type}, {operand});
  }

  Lanes compare(Statement& statement) {
    statement.tokens.accept("contract");
    const std::string_view predicate = statement.tokens.next();
    const std::vector<Lanes> operands = two_values(statement.tokens);
    const Scalar compared = operands[0].type.with_sign(predicate[0] == 's');
    return out_.for_each_lane({compared.floating ? Opcode::Compare : Opcode::IntegerCompare,
                               compared,
                               {},
                               relations_in(predicate, compared.floating),
                               kBool},
                              operands);
  }

  Lanes cast(Statement& statement) {
    using enum Opcode;
    static const std::map<std::string_view, Opcode> opcodes{
        {"trunc", Resize},     {"zext", Resize},        {"sext", Resize},
        {"fpext", Convert},    {"fptrunc", Convert},    {"fptosi", ToInteger},
        {"fptoui", ToInteger}, {"sitofp", FromInteger}, {"uitofp", FromInteger},
        {"ptrtoint", Expose},  {"inttoptr", Resize}};
    const Lanes operand = scope_.typed_value(statement.tokens);
    statement.tokens.expect("to");
    const IrType& target = scope_.type(statement.tokens);
    const auto opcode = opcodes.find(statement.opcode);
    // The difference of two pointers is the same on every device, though neither address is.
    if (opcode == opcodes.end() || statement.result.starts_with("%sub.ptr."))
      return out_.reinterpret(operand, target.scalar, target.count);
    return out_.for_each_lane({opcode->second,
                               operand.type.with_sign(statement.opcode[0] == 's'),
                               {},
                               0,
                               target.scalar.with_sign(statement.opcode == "fptosi")},
                              {operand});
  }

  Lanes select(Statement& statement) {
    const std::vector operands{scope_.typed_value(statement.tokens),
                               scope_.typed_value(statement.tokens),
                               scope_.typed_value(statement.tokens)};
    return out_.for_each_lane({Opcode::Select, operands[1].type}, operands);
  }

  // `chosen` if `position` is `lane`, and else `otherwise`.
  Register at_lane(const Lanes& position, std::size_t lane, Scalar of, Register chosen,
                   Register otherwise) {
    if (const auto known = scope_.shop.program.registers[position[0]].exact_bits(position.type))
      return *known == lane ? chosen : otherwise;
    const Register is_lane = out_.compute(
        {Opcode::IntegerCompare, position.type, {position[0], out_.integer(lane)}, kEqual, kBool});
    return out_.compute({Opcode::Select, of, {is_lane, chosen, otherwise}});
  }

  Lanes extract(Statement& statement) {
    const Lanes vector = scope_.typed_value(statement.tokens);
    const Lanes position = scope_.typed_value(statement.tokens);
    Register chosen = out_.new_register();
    for (std::size_t lane = 0; lane < vector.size(); ++lane)
      chosen = at_lane(position, lane, vector.type, vector[lane], chosen);
    return {vector.type, {chosen}};
  }

  Lanes insert(Statement& statement) {
    Lanes vector = scope_.typed_value(statement.tokens);
    const Register element = scope_.typed_value(statement.tokens)[0];
    const Lanes position = scope_.typed_value(statement.tokens);
    for (std::size_t lane = 0; lane < vector.size(); ++lane)
      vector.registers[lane] = at_lane(position, lane, vector.type, element, vector[lane]);
    return vector;
  }

  Lanes shuffle(Statement& statement) {
    Lanes sources = scope_.typed_value(statement.tokens);
    std::ranges::copy(scope_.typed_value(statement.tokens).registers,
                      std::back_inserter(sources.registers));
    Lanes mask = scope_.typed_value(statement.tokens);
    for (Register& lane : mask.registers) {
      if (const auto position = scope_.shop.program.registers[lane].exact_bits(mask.type))
        lane = sources[*position];
    }
    return {sources.type, mask.registers};
  }

  Scope& scope_;
  Assembler& out_;
};

}  // namespace

Lanes lower_operation(Scope& scope, Statement& statement) {
  return OperationLowerer(scope).lower(statement);
}

}  // namespace clgauge::evaluator
