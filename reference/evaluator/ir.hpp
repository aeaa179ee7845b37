// LLVM IR as Clang writes it without optimisation, once it has been read. Names keep their sigil,
// and refer to the text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/evaluator/data_type.hpp"

namespace clgauge::evaluator {

struct IrType {
  enum class Kind : std::uint8_t { Void, Scalar, Vector, Array, Struct };
  Kind kind = Kind::Void;
  Scalar scalar{};        // also of a vector's lanes
  std::size_t count = 0;  // of lanes, elements or members; 1 for a scalar
  std::size_t size = 0;
  std::size_t alignment = 1;
  std::vector<const IrType*> members{};  // or the one element type
  std::vector<std::size_t> offsets{};    // of a struct's members
  bool is_pointer = false;
  Record record = 0;  // of a struct that the source declares

  [[nodiscard]] bool fits_registers() const { return kind == Kind::Scalar || kind == Kind::Vector; }
  [[nodiscard]] bool has_member(std::size_t index) const {
    return kind == Kind::Struct ? index < count : !members.empty();
  }
  [[nodiscard]] const IrType& member(std::size_t index) const {
    return *members.at(kind == Kind::Struct ? index : 0);
  }
  [[nodiscard]] std::size_t offset_of(std::size_t index) const {
    return kind == Kind::Struct ? offsets.at(index) : index * member(0).size;
  }
};

struct IrValue {
  enum class Kind : std::uint8_t {
    Local,
    Undefined,
    Number,        // `bits`, in every lane; of an array or a struct, zeros
    Address,       // `bits` bytes past the variable `name`
    AddressValue,  // the same, as an integer
    Members,
    Text,  // `name` is a token such as c"ab\00"
  };
  Kind kind = Kind::Undefined;
  const IrType* type = nullptr;
  std::string_view name{};
  Bits bits = 0;
  std::vector<IrValue> members{};
};

struct IrInstruction {
  enum class Form : std::uint8_t {
    Refused,  // it could not be read, for the reason in `refusal`
    Declare,  // the operand holds the variable that the debug node `name` describes
    Allocate,
    Load,
    Store,
    Index,
    Negate,
    Binary,
    Compare,  // by the predicate `name`
    Cast,
    Select,
    Extract,
    Insert,
    Shuffle,
    Call,    // of `name`
    Phi,     // an operand for each label
    Branch,  // to the first label if the operand holds, if any; otherwise to the last
    Switch,  // on the first operand; each other one has a label, after the default's
    Return,
    Unreachable,
  };
  Form form = Form::Refused;
  std::string_view opcode{};
  std::string_view result{};
  const IrType* type = nullptr;  // that it allocates, loads, indexes, casts to, joins or returns
  std::vector<IrValue> operands{};
  std::vector<std::string_view> labels{};  // without their sigil
  std::string_view name{};
  std::string_view location{};  // a debug node
  std::size_t alignment = 1;
  bool contracts = false;
  bool is_relaxed = false;  // it has another of the fast-math flags
  bool must_not_overflow = false;
  bool is_in_bounds = false;
  std::string refusal{};
};

struct IrBlock {
  std::string_view label;
  std::vector<IrInstruction> instructions{};
};

struct IrParameter {
  std::string_view name;
  const IrType* copied = nullptr;  // if it points to a struct that is passed by value
};

struct IrFunction {
  const IrType* returns = nullptr;
  std::vector<IrParameter> parameters{};
  std::vector<IrBlock> blocks{};
};

struct IrVariable {
  Space space = Space::Private;
  IrValue initial{};
  std::string_view description{};  // a debug node
};

}  // namespace clgauge::evaluator
