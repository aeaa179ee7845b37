// The statements of a function that is being lowered, and the values that they name.
#pragma once

#include "reference/evaluator/constants.hpp"

namespace clgauge::evaluator {

// What all the functions of one kernel share.
struct Workshop {
  explicit Workshop(std::string_view ir) : module(ir) {}

  IrModule module;
  DebugInfo debug{module};
  Program program{};
  Assembler out{program};
  Constants constants{module, debug, program, out};
  std::size_t depth = 0;
};

struct Statement {
  explicit Statement(std::string_view line) : text(line), tokens(line) {
    if (tokens.peek().starts_with('%')) {
      result = tokens.next();
      tokens.expect("=");
    }
    tokens.accept("tail");
    opcode = tokens.next();
  }

  [[nodiscard]] bool is_label() const { return !text.starts_with(' '); }
  [[nodiscard]] bool has(std::string_view word) const { return Tokens(tokens).skip_past(word); }
  [[nodiscard]] std::size_t alignment() const {
    Tokens rest = tokens;
    return rest.skip_past("align") ? static_cast<std::size_t>(rest.number()) : 1;
  }

  std::string_view text;
  Tokens tokens;  // those after the opcode
  std::string_view result;
  std::string_view opcode;
};

// One call of one function. Each method reads what it returns from the tokens.
struct Scope {
  const IrType& type(Tokens& tokens) {
    tokens.skip_attributes();
    return shop.module.read_type(tokens);
  }

  Lanes value(Tokens& tokens, const IrType& of) {
    tokens.skip_attributes();
    if (of.kind != IrType::Kind::Scalar && of.kind != IrType::Kind::Vector) tokens.refuse();
    Lanes lanes =
        tokens.peek().starts_with('%') ? values.at(tokens.next()) : shop.constants.read(tokens, of);
    lanes.type = of.scalar;
    tokens.accept(",");
    return lanes;
  }

  Lanes typed_value(Tokens& tokens) {
    const IrType& of = type(tokens);
    return value(tokens, of);
  }

  Workshop& shop;
  std::map<std::string_view, Lanes> values{};
};

}  // namespace clgauge::evaluator
