// A data file gives the numbers that its author meant, or a message that names the line.
#include "harness/cases/kernel/number_table.hpp"
#include "harness/base/errors.hpp"
#include "suites/catch.hpp"
#include "suites/self/program.hpp"

namespace clgauge::test {
namespace {

TEST_CASE("data: the same numbers, however they were saved") {
  const std::string text =
      GENERATE(as<std::string>(), "1.5 2 -3 400", "\xEF\xBB\xBF\"1.5\";2\r\n-3;4e2f\r\n",
               "1.5,2\n-3,400\n\n", "Run A\n\nx,y\n1.5,2\n-3,400\n,\n",
               "# x y, 2 columns\n1.5e+00 2e+00\n-3e+00 4e+02\n# end", "sep=;\n1.5;2;\n-3;400;\n",
               "\t1.5, 2, -3,\n\t400,\n", "1.5\t\t2\n-3\t\t400", "1.5\r2\r-3\r400");
  INFO(text);
  CHECK(read_number_table(text, 0) == std::vector<Real>{1.5, 2, -3, 400});
}

TEST_CASE("data: a file with two readings, or a missing value, is refused with its line") {
  const auto [text, words] = GENERATE(table<std::string, std::string>({
      {"1,5\n2,5\n", "line 1: '1,5' could be"},
      {"x;y\n1;2,5\n", "line 2: '2,5' could be"},
      {"1,5\t-2,5e-3\n", "line 1: '1,5' could be"},
      {"0.5\n1,234.5\n", "line 2: '1,234.5' could be"},
      {"1.234,5\n", "line 1: '1.234,5' could be"},
      {"7\n1,234,567\n", "line 2: '1,234,567' could be"},
      {"x,y\n\"1,5\",2\n", "line 2: '1,5' could be"},
      {"987.5\n1 234.5\n", "line 2: '1 234.5' could be"},
      {"0.5;12 000 000\n", "line 1: '12 000 000' could be"},
      {"1.0,2.0,3.0\n4.0,,6.0\n", "line 2 has an empty cell"},
      {"1;2\n;4\n", "line 2 has an empty cell"},
      {"1;\n3;4\n", "line 1 has an empty cell"},
      {"1\t2\n\t4\n", "line 2 has an empty cell"},
      {"1\n\"\"\n3\n", "line 2 has an empty cell"},
      {"#N/A\n2\n", "line 1: '#N/A' is not a number"},
      {"NA\n2\n", "line 1: 'NA' is not a number"},
      {"1\ntotal\n", "line 2: 'total' is not a number"},
      {"1e39f", "too large"},
      {"1e9999", "too large"},
      {std::string("1\0.\0", 4), "UTF-16"},
  }));
  INFO(text);
  CHECK_THROWS_AS(read_number_table(text, 0), UsageError);
  CHECK_THROWS_WITH(read_number_table(text, 0),
                    Catch::Matchers::Predicate<std::string>(
                        [&](const std::string& message) { return message.contains(words); }));
}

TEST_CASE("data: a header or the buffer's size shows that a comma separates whole numbers") {
  const std::vector<Real> four{1, 5, 2, 5};
  CHECK(read_number_table("x,y\n1,5\n2,5\n", 0) == four);
  CHECK(read_number_table("1,5,2,5", 0) == four);
  CHECK(read_number_table("1 500\n2 5\n", 0) == std::vector<Real>{1, 500, 2, 5});
  const Sandbox sandbox;
  write(sandbox, "k.cl", "kernel void k(global const int2* x, global int* y) { *y = x[1].y; }");
  write(sandbox, "x.csv", "1,5\n2,5\n");
  const std::string command = "clgauge check k.cl --flags no-std --global 1 --arg 'y[1]=out' ";
  CHECK(contains(sandbox.shell(command + "--arg 'x=file(x.csv)'").err, "'1,5' could be"));
  CHECK(sandbox.shell(command + "--arg 'x[2]=file(x.csv)' --out out")
            .at("check/k/no-std")["outputs"][0]["got"] == "5");
}

}  // namespace
}  // namespace clgauge::test
