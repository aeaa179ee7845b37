// The reader of LLVM IR knows each word or refuses it by name. These tests need no driver.
#include <format>
#include <ranges>

#include "harness/base/text.hpp"
#include "harness/cases/kernel/catalog.hpp"
#include "harness/inputs/random.hpp"
#include "harness/record/package.hpp"
#include "harness/translate/dialect.hpp"
#include "reference/evaluator/ir_reader.hpp"
#include "reference/evaluator/program.hpp"
#include "reference/evaluator/stop.hpp"
#include "suites/catch.hpp"

namespace clgauge::test {
namespace {

using evaluator::DebugInfo, evaluator::IrInstruction, evaluator::IrReader, evaluator::IrText,
    evaluator::IrValue, evaluator::KernelSignature, evaluator::Stop, evaluator::Tokens,
    evaluator::ValueReader;

// The bits of each lane of a constant such as "float 1.5", or else the refusal.
std::string read_constant(const std::string& constant) try {
  const IrText text("");
  ValueReader reader(text);
  Tokens tokens(constant);
  const IrValue value = reader.typed_value(tokens);
  tokens.expect_end();
  return join(
      std::views::iota(0UZ, value.type->count) | std::views::transform([&](std::size_t lane) {
        return std::format("{:x}", (value.members.empty() ? value : value.members[lane]).bits);
      }),
      " ");
} catch (const Stop& stop) {
  return stop.what();
}

TEST_CASE("IR: a constant has the bits that it spells") {
  const auto [constant, bits] = GENERATE(table<std::string, std::string>({
      {"float 2.000000e+00", "40000000"},
      {"float -0.000000e+00", "80000000"},
      {"float 0x3FB99999A0000000", "3dcccccd"},
      {"double 0x1", "1"},
      {"half 0xH3E00", "3e00"},
      {"i8 -128", "80"},
      {"i64 -9223372036854775808", "8000000000000000"},
      {"i1 true", "1"},
      {"<3 x float> splat (float 2.000000e+00)", "40000000 40000000 40000000"},
      {"<2 x i16> splat (i16 -1)", "ffff ffff"},
      {"<2 x i32> <i32 1, i32 2>", "1 2"},
      {"ptr getelementptr inbounds nuw ({ i8, [4 x i32] }, ptr null, i32 1, i32 1, i32 -1)", "14"},
  }));
  CHECK(read_constant(constant) == bits);
}

TEST_CASE("IR: a number is the whole of its token, and fits its type") {
  const auto [type, number] = GENERATE(table<std::string, std::string>({
      {"float", "2.0f"},
      {"float", ","},
      {"float", "1.000000e-01"},
      {"float", "f0x40000000"},
      {"float", "0xH3E00"},
      {"float", "inf"},
      {"double", "0xK4000"},
      {"double", "0x"},
      {"half", "0xH3E000"},
      {"half", "0xR3E00"},
      {"i8", "128"},
      {"i8", "true"},
      {"i32", "12x"},
      {"i32", "u0x10"},
      {"i32", "1.5"},
      {"i64", "18446744073709551616"},
  }));
  const std::string refusal = "'" + number + "' in Clang's";
  CHECK(contains(read_constant(type + " " + number), refusal));
  CHECK(contains(read_constant(std::format("<2 x {0}> splat ({0} {1})", type, number)), refusal));
}

TEST_CASE("IR: each fast-math flag but `contract` frees its own operation, and no other") {
  const std::string flag =
      GENERATE("reassoc", "nnan", "ninf", "nsz", "arcp", "afn", "fast", "contract");
  const std::string module = std::format(
      "define void @f(float %x) {{\nentry:\n  %a = fadd {} float %x, %x\n  %b = fmul float %a, "
      "%x\n}}\n",
      flag);
  const IrText text(module);
  IrReader reader(text);
  const std::vector<IrInstruction>& read = reader.function("@f")->blocks.at(0).instructions;
  CHECK(read.at(0).is_relaxed == (flag != "contract"));
  CHECK(read.at(0).contracts == (flag == "contract" || flag == "fast"));
  CHECK_FALSE((read.at(1).is_relaxed || read.at(1).contracts));
}

// Why a module does not lower; empty if it does.
std::string refusal_of(const std::string& module) try {
  const IrText text(module);
  for (const KernelSignature& kernel : DebugInfo(text).kernels())
    evaluator::lower(module, kernel.name);
  return "";
} catch (const Stop& stop) {
  return stop.what();
}

// The tokens of the lines that a module's kernels execute.
std::vector<std::string_view> executed_tokens(const std::string& module) {
  const IrText text(module);
  std::vector<std::string_view> found;
  for (const auto& [name, function] : text.functions) {
    // Of a kernel that passes its arguments on, only the function that it calls is read.
    if (text.functions.contains("@__clang_ocl_kern_imp_" + std::string(name.substr(1)))) continue;
    if (!function.header.contains("!kernel_arg_name")) continue;
    for (const std::string_view line : function.body) {
      for (Tokens tokens(line); !tokens.peek().empty();) found.push_back(tokens.next());
    }
  }
  return found;
}

// What this build's Clang made of the shipped probes, and what 0.2.0 stored with Clang 15.
std::vector<std::string> real_modules() {
  std::vector<std::string> modules{
      find_translation(
          read_package(CLGAUGE_SOURCE_DIR "/suites/self/stored/translation-0.2.0.json"), {})
          ->code};
  for (const std::string& name : parse_kernels("*"))
    modules.push_back(find_translation(shipped_probe(name), {})->code);
  return modules;
}

TEST_CASE("IR: an unknown word is refused by name, wherever it stands") {
  Random random(Catch::rngSeed(), 0);
  for (const std::string& module : real_modules()) {
    REQUIRE(refusal_of(module).empty());
    const std::vector<std::string_view> tokens = executed_tokens(module);
    for (int trial = 0; trial < 40; ++trial) {
      const auto at = static_cast<std::size_t>(random.one_of(tokens).data() - module.data());
      const std::string changed =
          std::string(module).insert(at, random.coin() ? " novel " : " novel(1) ");
      INFO(changed.substr(changed.rfind('\n', at), 200));
      // At the start of a line it takes the place of a label.
      if (module[at - 1] != '\n') REQUIRE(contains(refusal_of(changed), "'novel' in Clang's"));
      REQUIRE_FALSE(refusal_of(changed).empty());
    }
  }
}

TEST_CASE("IR: a number with anything after it is refused, wherever it stands") {
  Random random(Catch::rngSeed(), 1);
  for (const std::string& module : real_modules()) {
    std::vector<std::string_view> numbers = executed_tokens(module);
    std::erase_if(numbers, [](std::string_view token) {
      return !std::string_view("-0123456789").contains(token[0]);
    });
    for (int trial = 0; trial < 20; ++trial) {
      const std::string_view number = random.one_of(numbers);
      const std::string changed =
          std::string(module).insert(number.data() + number.size() - module.data(), "z");
      REQUIRE(contains(refusal_of(changed), std::format("'{}z' in Clang's", number)));
    }
  }
}

TEST_CASE("IR: a type that contains itself, or nests too deeply, is refused") {
  const IrText text("%loop = type { %loop }\n");
  ValueReader reader(text);
  for (const std::string& type : {std::string("%loop"), std::string(100000, '{')}) {
    Tokens tokens(type);
    CHECK_THROWS_AS(reader.type(tokens), Stop);
  }
}

}  // namespace
}  // namespace clgauge::test
