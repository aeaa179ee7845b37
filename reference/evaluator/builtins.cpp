#include "reference/evaluator/builtins.hpp"

#include <algorithm>

#include "reference/evaluator/geometry.hpp"
#include "reference/evaluator/stop.hpp"
#include "reference/formatting.hpp"

namespace clgauge::evaluator {
namespace {

// x * y + z, fused or not.
Registers expand_multiply_add(Assembler& assembler, const std::vector<Registers>& arguments) {
  const Scalar type = arguments.at(2).type;
  const Registers product = assembler.for_each_lane(
      {.opcode = Opcode::Multiply, .type = type, .contracts = true}, {arguments[0], arguments[1]});
  return assembler.for_each_lane({.opcode = Opcode::Add, .type = type, .contracts = true},
                                 {product, arguments[2]});
}

struct Demangled {
  std::string name;
  bool is_signed = true;  // the first argument
};

Demangled demangled(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return {std::string(symbol)};
  const std::size_t start = std::min(symbol.find_first_not_of("0123456789", 2), symbol.size());
  const std::string_view name = symbol.substr(start, std::strtoul(symbol.data() + 2, nullptr, 10));
  std::string_view first = symbol.substr(start + name.size());
  if (first.starts_with("Dv")) first.remove_prefix(first.find('_') + 1);
  return {std::string(name), first.find_first_of("htjm") != 0};
}

class Expansion {
  using enum Opcode;

 public:
  Expansion(Assembler& assembler, const BuiltinCall& call)
      : out_(assembler),
        call_(call),
        arguments_(call.arguments),
        callee_(demangled(call.symbol)),
        name_(callee_.name) {}

  Registers expand() {
    for (const auto family : {&Expansion::intrinsic, &Expansion::work_item, &Expansion::conversion,
                              &Expansion::transfer, &Expansion::comparison, &Expansion::selection,
                              &Expansion::geometric, &Expansion::math, &Expansion::integer}) {
      if (Result result = (this->*family)()) return *result;
    }
    throw Stop(Stop::Kind::Unsupported, name_);
  }

 private:
  // Nothing if the built-in is of another family.
  using Result = std::optional<Registers>;

  [[nodiscard]] bool mentions(std::string_view part) const { return name_.contains(part); }
  [[nodiscard]] Scalar first_type() const {
    return arguments_.at(0).type.with_sign(callee_.is_signed);
  }
  Registers constant(Scalar type, Bits bits) { return {type, {out_.integer(bits)}}; }

  [[nodiscard]] std::optional<Rounding> named_rounding() const {
    constexpr std::array kSuffixes{"_rte", "_rtz", "_rtp", "_rtn"};
    const auto* const suffix =
        std::ranges::find_if(kSuffixes, [&](const char* s) { return name_.ends_with(s); });
    if (suffix == kSuffixes.end()) return std::nullopt;
    return static_cast<Rounding>(suffix - kSuffixes.begin());
  }

  Registers call_row(const Function& row, const std::vector<Registers>& arguments) {
    const Scalar type = arguments.at(0).type;
    return out_.for_each_lane(
        {.opcode = Call,
         .type = type,
         .result_type = row.signature.result.is_same() ? type : Scalar{32, false, true},
         .contracts = call_.contracts,
         .function = &row},
        arguments);
  }

  Result intrinsic() {
    if (name_.starts_with("llvm.mem")) {
      out_.append({name_.starts_with("llvm.memset") ? Fill : Copy,
                   kByte,
                   {arguments_.at(0)[0], arguments_.at(1)[0], arguments_.at(2)[0]}});
      return Registers{};
    }
    if (name_.starts_with("llvm.fmuladd")) return expand_multiply_add(out_, arguments_);
    if (name_ == "barrier" || name_ == "work_group_barrier") {
      out_.append({Barrier, arguments_.at(0).type, {arguments_[0][0]}});
      return Registers{};
    }
    if (name_ == "llvm.assume")
      out_.doubt("gives the compiler an assumption, which is not checked");
    if (name_ == "printf") out_.doubt("calls printf, whose format and arguments are not checked");
    const bool has_no_effect = name_.ends_with("mem_fence") || name_ == "prefetch" ||
                               name_ == "printf" || name_.starts_with("llvm.lifetime") ||
                               name_.starts_with("llvm.dbg") || name_ == "llvm.assume";
    return has_no_effect ? Result(constant(call_.result_type, 0)) : std::nullopt;
  }

  Result work_item() {
    static const std::map<std::string_view, Query> queries{
        {"get_global_id", Query::GlobalId},
        {"get_local_id", Query::LocalId},
        {"get_group_id", Query::GroupId},
        {"get_global_size", Query::GlobalSize},
        {"get_local_size", Query::LocalSize},
        {"get_enqueued_local_size", Query::LocalSize},
        {"get_num_groups", Query::Groups},
        {"get_global_offset", Query::GlobalOffset},
        {"get_work_dim", Query::Dimensions},
        {"get_global_linear_id", Query::GlobalLinearId},
        {"get_local_linear_id", Query::LocalLinearId}};
    const auto query = queries.find(name_);
    if (query == queries.end()) return std::nullopt;
    return Registers{call_.result_type,
                     {out_.compute({WorkItem,
                                    {32},
                                    {arguments_.empty() ? 0 : arguments_[0][0]},
                                    static_cast<std::int64_t>(query->second),
                                    call_.result_type})}};
  }

  Registers converted(const Registers& value, Scalar from, Scalar to) {
    constexpr std::array<std::array<Opcode, 2>, 2> kByKinds{
        {{Resize, FromInteger}, {ToInteger, Convert}}};
    return out_.for_each_lane({.opcode = kByKinds[from.floating][to.floating],
                               .type = from,
                               .result_type = to,
                               .saturates = mentions("_sat"),
                               .rounding = named_rounding()},
                              {value});
  }

  Result conversion() {
    if (!name_.starts_with("convert_")) return std::nullopt;
    return converted(arguments_.at(0), first_type(),
                     call_.result_type.with_sign(!name_.starts_with("convert_u")));
  }

  // vload, vstore and their _half forms.
  Result transfer() {
    const bool stores = name_.starts_with("vstore");
    if (!stores && !name_.starts_with("vload")) return std::nullopt;
    const Scalar outer = stores ? arguments_.at(0).type : call_.result_type;
    const Scalar inner = mentions("_half") ? Scalar{16, true} : outer;
    const std::size_t lanes = stores ? arguments_[0].size() : call_.result_lanes;
    const bool is_aligned = mentions("a_half");
    const std::size_t stride = inner.bytes() * (is_aligned ? std::bit_ceil(lanes) : lanes);
    const std::size_t alignment = is_aligned ? stride : inner.bytes();
    const Register address = out_.compute({Offset,
                                           kWord,
                                           {arguments_.back()[0], arguments_.at(stores ? 1 : 0)[0]},
                                           static_cast<std::int64_t>(stride)});
    if (!stores) {
      const Registers loaded = out_.load(address, inner, lanes, alignment);
      return mentions("_half") ? converted(loaded, inner, outer) : loaded;
    }
    out_.store(address, mentions("_half") ? converted(arguments_[0], outer, inner) : arguments_[0],
               alignment);
    return Registers{};
  }

  Registers compared(const Registers& a, const Registers& b, int relations,
                     bool classifies = false) {
    return out_.for_each_lane({.opcode = a.type.floating ? Compare : IntegerCompare,
                               .type = a.type.with_sign(true),
                               .immediate = relations,
                               .result_type = kBool,
                               .classifies = classifies},
                              {a, b});
  }

  Result classified() {
    const Registers& x = arguments_.at(0);
    const auto number = [&](double value) { return Registers{x.type, {out_.floating(value)}}; };
    const auto magnitude_is = [&](int relations, double value) {
      return compared(call_row(*find_function("fabs"), {x}), number(value), relations, true);
    };
    if (name_ == "isnan") return compared(x, x, kUnordered);
    if (name_ == "isinf") return magnitude_is(kEqual, kInfinity);
    if (name_ == "isfinite") return magnitude_is(kLess, kInfinity);
    if (name_ == "signbit")
      return compared(call_row(*find_function("copysign"), {number(1), x}), number(0), kLess);
    if (name_ != "isnormal") return std::nullopt;
    return out_.for_each_lane({And, kBool},
                              {magnitude_is(kLess, kInfinity),
                               magnitude_is(kGreater | kEqual, x.type.format().min_normal)});
  }

  Result comparison() {
    static const std::map<std::string_view, int> relations{
        {"isequal", kEqual},
        {"isnotequal", kLess | kGreater | kUnordered},
        {"isgreater", kGreater},
        {"isgreaterequal", kGreater | kEqual},
        {"isless", kLess},
        {"islessequal", kLess | kEqual},
        {"islessgreater", kLess | kGreater},
        {"isordered", kLess | kEqual | kGreater},
        {"isunordered", kUnordered}};
    if (arguments_.empty() || !arguments_[0].type.floating) return std::nullopt;
    const auto relation = relations.find(name_);
    const Result truth = relation == relations.end()
                             ? classified()
                             : compared(arguments_[0], arguments_.at(1), relation->second);
    if (!truth) return std::nullopt;
    // True is 1 in a scalar, and -1 in a vector.
    return converted(*truth, kBool.with_sign(truth->size() > 1), call_.result_type);
  }

  Registers top_bit(const Registers& value) {
    return compared(value, constant(value.type, 0), kLess);
  }

  Registers shuffled() {
    std::vector<Register> sources = arguments_[0].registers;
    if (arguments_.size() == 3)
      sources.insert(sources.end(), arguments_[1].registers.begin(), arguments_[1].registers.end());
    const Scalar index_type = arguments_.back().type;
    const Registers indices = out_.for_each_lane(
        {And, index_type}, {arguments_.back(), constant(index_type, sources.size() - 1)});
    Registers chosen{call_.result_type, {sources[0]}};
    for (std::size_t i = 1; i < sources.size(); ++i)
      chosen = out_.for_each_lane({Select, chosen.type},
                                  {compared(indices, constant(index_type, i), kEqual),
                                   {chosen.type, {sources[i]}},
                                   chosen});
    return chosen;
  }

  Result selection() {
    if (name_ == "shuffle" || name_ == "shuffle2") return shuffled();
    if (name_ == "select") {
      const Registers& mask = arguments_.at(2);
      const Registers second = mask.size() > 1
                                   ? top_bit(mask)
                                   : compared(mask, constant(mask.type, 0), kLess | kGreater);
      return out_.for_each_lane({Select, call_.result_type},
                                {second, arguments_[1], arguments_[0]});
    }
    if (name_ == "bitselect") {
      const Scalar type{call_.result_type.bits};
      const Registers inverse =
          out_.for_each_lane({Xor, type}, {arguments_.at(2), constant(type, type.mask())});
      return out_.for_each_lane({Or, type},
                                {out_.for_each_lane({And, type}, {arguments_[0], inverse}),
                                 out_.for_each_lane({And, type}, {arguments_[1], arguments_[2]})});
    }
    if (name_ != "any" && name_ != "all") return std::nullopt;
    const Registers bits = top_bit(arguments_.at(0));
    Register joined = bits[0];
    for (const Register bit : bits.registers)
      joined = out_.compute({name_ == "any" ? Or : And, kBool, {joined, bit}});
    return converted({kBool, {joined}}, kBool, call_.result_type);
  }

  Result geometric() {
    const auto* const known = std::ranges::find(kGeometricNames, name_);
    if (known == kGeometricNames.end()) return std::nullopt;
    Instruction instruction{.opcode = Geometric,
                            .type = call_.result_type,
                            .lanes = static_cast<std::uint8_t>(arguments_.at(0).size()),
                            .name = *known};
    // Copies, so that each vector's registers are consecutive.
    instruction.operands[0] = out_.for_each_lane({Move, instruction.type}, {arguments_.front()})[0];
    instruction.operands[1] = out_.for_each_lane({Move, instruction.type}, {arguments_.back()})[0];
    Registers results{call_.result_type, {}};
    for (; results.size() < call_.result_lanes; ++instruction.immediate)
      results.registers.push_back(out_.compute(instruction));
    return results;
  }

  Result math() {
    if (name_ == "nan")
      return Registers{call_.result_type, std::vector(call_.result_lanes, out_.floating(kNan))};
    const Function* const row = find_function(name_);
    if (row == nullptr || arguments_.size() < row->arity() || !arguments_[0].type.floating)
      return std::nullopt;
    const std::vector<Registers> inputs(arguments_.begin(), arguments_.begin() + row->arity());
    if (!row->second.empty()) {
      const Registers second = call_row(*row->results().back(), inputs);
      out_.store(arguments_.back()[0], second, second.type.bytes());
    }
    return call_row(*row, inputs);
  }

  Result integer() {
    IntegerOperation* const operation = find_integer_operation(name_);
    if (operation == nullptr || arguments_.empty()) return std::nullopt;
    const std::vector<std::string> operands(arguments_.size(), "{}");
    return out_.for_each_lane(
        {.opcode = IntegerCall,
         .type = first_type(),
         .result_type = call_.result_type,
         .operation = operation,
         .note = out_.new_note(formatted("{}({})", name_, join(operands, ", ")))},
        arguments_);
  }

  Assembler& out_;
  const BuiltinCall& call_;
  const std::vector<Registers>& arguments_;
  Demangled callee_;
  const std::string& name_;
};

}  // namespace

Registers expand_builtin(Assembler& assembler, const BuiltinCall& call) {
  return Expansion(assembler, call).expand();
}

}  // namespace clgauge::evaluator
