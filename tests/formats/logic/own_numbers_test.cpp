#include <string>

#include <gmock/gmock.h>

#include "tests/formats/logic/asked.hpp"
#include "tests/formats/machine/machine_testing.hpp"

namespace trawl::test {
namespace {

void expect_no_number(const ModelPtr& model, const std::string& code, const std::string& cause) {
  EXPECT_THAT([&] { answer_to(model, "max({" + code + "})"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
}

constexpr const char* kDoses = R"(colset I = int;
  colset R = real;
  colset Big = intinf;
  colset U = unit timed;
  var n : I;
  place Given : I = 1`0
  place Last : I =
  place Pair : I = 1`1 ++ 1`2
  place Rate : R = 1`0.25
  place Huge : Big = 1`(IntInf.fromInt 7)
  place Turn : U = 1`()
  transition Give
  guard [n < 9]
  take Given n
  give Given n + 3
  give Last if n = 3 then 1`(~1) else empty
  take Turn ()
  give Turn ()@+10)";

TEST(OwnNumbers, OfAColouredNetHaveAnyNumericType) {
  const ModelPtr model = coloured_model(kDoses);
  EXPECT_EQ(answer_to(model, "max({ms_to_col Given})").bound, 9);
  EXPECT_EQ(answer_to(model, "max({ms_to_col Rate} + 2 * {ms_to_col Huge} + Pair)").bound, 16.25);
  EXPECT_EQ(answer_to(model, "max({time ()})").bound, 20);
  EXPECT_EQ(answer_to(model, "AG {ms_to_col Given} + {ms_to_col Rate} <= 9").holds, false);
  EXPECT_EQ(answer_to(model, "AG (fired(Give) -> AF {ms_to_col Given} == 9)").holds, true);
  expect_no_number(model, "Given", "but a number is needed");
  expect_no_number(model, "n + 1", "'n' is a variable");
}

TEST(OwnNumbers, HaveNoValueWhereTheTokenIsMissing) {
  const ModelPtr model = coloured_model(kDoses);
  EXPECT_EQ(answer_to(model, "max({ms_to_col Last})").bound, -1);
  EXPECT_EQ(answer_to(model, "AG (Last -> {ms_to_col Last} < 0)").holds, true);
  expect_no_number(model, "ms_to_col Pair", "no_singleton");
  expect_no_number(model, "1 div size Last", "Div");
}

TEST(OwnNumbers, StopTheCheckBeforeASumIsRounded) {
  EXPECT_FALSE(answer_to(coloured_model(kDoses), "max({1.0E17} + Pair)").known());
}

constexpr const char* kLog = R"(<datamodel><data id="log" expr="[]"/><data id="n" expr="0"/>
  </datamodel><state id="s"><transition event="add" cond="3 > log.length">
  <script>log.push(log.length / 2)</script></transition>
  <transition event="count"><script>n++</script></transition></state>)";

TEST(OwnNumbers, OfAChartAreProvedOnlyWithTheirExactValue) {
  const ModelPtr model = load_text("m.scxml", scxml(kLog));
  const Answer length = answer_to(model, "max({log.length})");
  EXPECT_EQ(length.bound, 3);
  EXPECT_THAT(length.method, testing::HasSubstr("proved"));
  EXPECT_EQ(answer_to(model, "max({log[1]})").bound, 0.5);
  EXPECT_EQ(answer_to(model, "AG {n} < 100").holds, false);
  expect_no_number(model, "log", "no finite number");
}

TEST(OwnNumbers, RestrictAModelAsAConditionDoes) {
  const auto states_within = [](const std::string& constraint) {
    const LoadOptions options{.restrictions = {.constraints = {constraint}}};
    return naive_search(load_model(source_file("data/insulin-pump.cpn"), options)).states;
  };
  EXPECT_EQ(states_within("{ms_to_col Delivered} + Cartridge <= 2"),
            states_within("{ms_to_col Delivered + size Cartridge <= 2}"));
}

}  // namespace
}  // namespace trawl::test
