// A kernel as one flat list of instructions on scalars, with every helper function inlined.
#pragma once

#include <array>
#include <optional>

#include "reference/evaluator/debug_info.hpp"
#include "reference/evaluator/value.hpp"
#include "reference/function.hpp"
#include "reference/integers.hpp"

namespace clgauge::evaluator {

// Register 0 holds the integer 0, and stands in for the operands that an instruction lacks.
using Register = std::uint32_t;

enum class Opcode : std::uint8_t {
  // Floating point.
  Add,
  Multiply,
  Negate,
  Call,     // of `function`
  Compare,  // true for the relations in `immediate`
  Convert,
  FromInteger,
  ToInteger,
  Geometric,  // result lane `immediate` of `name`; x and y are the first of `lanes` registers each
  // Integers.
  IntegerAdd,
  IntegerSubtract,
  IntegerMultiply,
  IntegerCompare,
  Resize,
  And,
  Or,
  Xor,
  IntegerCall,  // of `operation`
  // Data.
  Move,
  Select,    // x ? y : z
  Offset,    // the address x plus y times `immediate`
  Restrict,  // x, as the value of the restrict pointer that is object `immediate`
  Release,   // the restrict pointers from object `immediate` on end their lives
  Expose,    // an address as an integer, which no device need agree with
  Load,      // from x plus `immediate`
  Store,     // y at x plus `immediate`
  Copy,      // z bytes from y to x
  Fill,      // z bytes of y at x
  Forget,  // the variable that is object `immediate` starts its life, in `lanes` registers or else
           // in memory
  WorkItem,  // the Query in `immediate`, of dimension x
  // Control.
  Doubt,   // the kernel relies on what `note` says
  Jump,    // to `immediate`
  Branch,  // to `immediate` if x
  Barrier,
  Return,
  Unreachable,
};

enum Relation : std::uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

enum class Query : std::uint8_t {
  GlobalId,
  LocalId,
  GroupId,
  GlobalSize,
  LocalSize,
  Groups,
  GlobalOffset,
  Dimensions,
  GlobalLinearId,
  LocalLinearId
};

// What an Offset selects, and so must stay within.
enum class Part : std::uint8_t { None, Member, Element };

// A pair of braces in one call of a function; 0 is outside all. An outer one has a lower number.
using Block = std::uint32_t;

struct Instruction {
  Opcode opcode;
  Scalar type{};  // of the operands
  std::array<Register, kMaxArity> operands{};
  std::int64_t immediate = 0;
  Scalar result_type = type;
  Register result = 0;
  Location location = 0;
  bool contracts = false;   // FP_CONTRACT is not off
  bool is_relaxed = false;  // a pragma gives it the liberties of unsafe math
  bool saturates = false;
  bool must_not_overflow = false;
  bool classifies = false;  // a comparison whose second operand is not the program's own
  std::uint8_t lanes = 0;
  std::uint8_t alignment = 1;
  std::optional<Rounding> rounding{};  // if the program names one
  const Function* function = nullptr;
  IntegerOperation* operation = nullptr;
  std::string_view name{};
  bool is_intermediate = false;  // the rest of its expression may use the result unrounded
  bool is_on_pointers = false;   // an ordering or a difference
  bool is_on_vectors = false;
  Part part = Part::None;
  Record record = 0;         // whose member it loads or stores
  std::uint32_t extent = 0;  // the bytes of that part's member or array
  std::uint32_t note = 0;    // also, of an integer operation, a format for its operands
  Block block = 0;
};

// A variable or a kernel's argument.
struct Object {
  std::string name;
  Space space = Space::Private;
  std::size_t size = 0;  // an argument's comes with the launch
  SharedType element{};  // if known
  bool is_array = false;
  std::optional<std::vector<std::byte>> initial{};
  bool is_parameter = false;
  Block block = 0;  // in which it lives
};

// Object 0 is what null points to; the arguments follow.
constexpr std::size_t object_of_argument(std::size_t position) { return position + 1; }

struct Program {
  KernelSignature signature;
  std::vector<Instruction> code{};
  std::vector<Value> registers{};  // as each work-item starts with them
  std::vector<Object> objects{};
  std::vector<std::string> locations{};
  std::map<Register, std::string> variable_names{};
  std::vector<std::string> notes{};
  std::vector<Block> outer_blocks{0};  // of each block
  bool has_unions = false;
};

// Throws Stop if the kernel uses what the evaluator does not model.
Program lower(std::string_view ir, const std::string& kernel);

// Such as "out[3].x".
std::string element_name(const Program& program, Address address);

}  // namespace clgauge::evaluator
