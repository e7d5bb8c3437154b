#include "formats/logic/value_outline.hpp"

#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/io/columns.hpp"

namespace trawl::test {
namespace {

std::string told(std::string_view before, std::string_view after) {
  std::vector<std::string> texts;
  for (const auto& [kind, path, was, is] : differences(before, after))
    texts.push_back(fmt::format("{}:{}>{}", path, was, is));
  return fmt::to_string(fmt::join(texts, " "));
}

TEST(Differences, GoDownToTheField) {
  EXPECT_EQ(told("{a=1,b={c=2,d=3}}", "{a=1,b={c=2,d=4}}"), ".b.d:3>4");
  EXPECT_EQ(told(R"((1,"a,(b",[true]))", R"((2,"a,(b",[true]))"), ".1:1>2");
  EXPECT_EQ(told(R"({s="\"}",n=1})", R"({s="\"}",n=2})"), ".n:1>2");
  EXPECT_EQ(told("Data({seq=1,more=no})", "Data({seq=2,more=no})"), ".1.seq:1>2");
  EXPECT_EQ(told("Data({seq=1})", "Ack({seq=1})"), ":Data({seq=1})>Ack({seq=1})");
  EXPECT_EQ(told("(1,2)", "(1,3)"), ":(1,2)>(1,3)");
  EXPECT_EQ(told(R"({a:1,"b:c":2})", R"({"b:c":3,d:4})"), R"(.a:1> ."b:c":2>3 .d:>4)");
  EXPECT_EQ(told("{a:1,b:2}", "{b:2,a:1}"), ":{a:1,b:2}>{b:2,a:1}");
}

TEST(Differences, FollowTheItemsOfAList) {
  EXPECT_EQ(told("[10,20,30,40]", "[10,20,30,40,50]"), "[4]:>50");
  EXPECT_EQ(told("[10,20,30,40]", "[5,10,20,30,40]"), "[0]:>5");
  EXPECT_EQ(told("[10,20,30,40]", "[10,30,40]"), "[1]:20>");
  EXPECT_EQ(told("[10,20,30,40]", "[20,30,40,50]"), "[0]:10> [3]:>50");
  EXPECT_EQ(told("[10,20,30,40]", "[11,20,30,41]"), "[0]:10>11 [3]:40>41");
}

TEST(Differences, ShowWhereLongStringsPart) {
  const std::string shared(100, 'x');
  EXPECT_EQ(told('"' + shared + "a\"", '"' + shared + "b\""), R"(:"...xxxxa">"...xxxxb")");
}

// Writes a value twice. The first number in it differs, and `path` leads there.
struct TwoValues {
  void add(unsigned depth, bool differs) {
    const unsigned kind = depth == 0 ? 0 : random() % 5;
    if (kind == 0 || (kind == 4 && differs)) return both("1000000000000", differs ? "7" : "");
    if (kind == 4) return both(R"("é,]\"漢")");
    both(std::string(1, "{(["[kind - 1]));
    const unsigned size = 2 + random() % 4, chosen = random() % size;
    for (unsigned i = 0; i < size; ++i) {
      both(fmt::format("{}{}", i == 0 ? "" : ",", kind == 1 ? fmt::format("f{}=", i) : ""));
      if (differs && i == chosen) {
        path += kind == 3 ? fmt::format("[{}]", i)
                          : fmt::format(".{}{}", kind == 1 ? "f" : "", kind == 1 ? i : i + 1);
      }
      add(depth - 1, differs && i == chosen);
    }
    both(std::string(1, "})]"[kind - 1]));
  }
  void both(const std::string& text, const std::string& other = "") {
    before += text;
    after += other.empty() ? text : other;
  }

  std::mt19937 random;
  std::string before = {}, after = {}, path = {};
};

TEST(RandomValues, DifferInTheOneFieldThatWasChanged) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    TwoValues values{std::mt19937(seed)};
    values.add(3, true);
    EXPECT_EQ(told(values.before, values.after), values.path + ":1000000000000>7") << values.before;
  }
}

TEST(RandomValues, AreAbridgedToTheirRoom) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    TwoValues values{std::mt19937(seed)};
    values.add(3, false);
    const std::size_t room = 8 + seed % 90;
    const std::string shown = abridged(values.before, room);
    EXPECT_LE(columns_of(shown), room) << shown;
    EXPECT_EQ(shown.find(kEllipsis) == shown.npos, shown == values.before) << shown;
    EXPECT_EQ(shown == values.before, columns_of(values.before) <= room) << shown;
  }
}

TEST(Columns, CountCharactersAndKeepThemWhole) {
  EXPECT_EQ(columns_of("aé→漢\x01"), 1 + 1 + 1 + 2 + 4);
  EXPECT_EQ(first_columns("éé漢", 3), "éé");
  const std::vector<std::string> items{"ab", "cd", "1`(1,2)++1`(3,4)", "éééééééééééééé"};
  EXPECT_THAT(in_lines(items, 13, 9),
              testing::ElementsAre("ab, cd,", "1`(1,2)++", "1`(3,4),", "ééééééééééééé", "é"));
}

}  // namespace
}  // namespace trawl::test
