#include "formats/logic/name_expression.hpp"

#include <functional>
#include <regex>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "engine/support/error.hpp"
#include "engine/support/random.hpp"

namespace trawl {
namespace {

std::string random_sequence_of(const std::vector<std::string>& pieces, std::size_t most,
                               Random& random) {
  std::string text;
  for (std::size_t left = random.below(most + 1); left > 0; --left) {
    text += pieces[random.below(pieces.size())];
  }
  return text;
}

TEST(NameExpression, MeansWhatTheStandardLibraryMakesOfIt) {
  const std::vector<std::string> syntax{
      "a",   "b",   "a",   ".",   "*",    "+",    "?",     "|",   "(",         ")",
      "[",   "]",   "^",   "$",   "-",    "é",    "\\s",   "\\S", "\\w",       "\\D",
      "\\b", "\\.", "\\]", "\\é", "[ab]", "[^a]", "\\x61", "}",   "[:alpha:]", "[\\s.]"},
      letters{"a", "a", "b", " ", ".", "-", "]", "é", "\r", "\v", "1"};
  Random random(1);
  std::size_t matched = 0;
  for (int round = 0; round < 3000; ++round) {
    const std::string pattern = random_sequence_of(syntax, 5, random);
    std::regex oracle;
    std::function<bool(const std::string&)> matches;
    try {
      oracle.assign(pattern);
      matches = name_expression(pattern);
    } catch (const std::regex_error&) {
      continue;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::ContainsRegex(R"(may not have '(\[|\\b))")) << pattern;
      continue;
    }
    const bool anchored = pattern.starts_with('^') || pattern.ends_with('$');
    for (int i = 0; i < 20; ++i) {
      const std::string name = random_sequence_of(letters, 3, random);
      const bool expected =
          anchored ? std::regex_search(name, oracle) : std::regex_match(name, oracle);
      ASSERT_EQ(matches(name), expected) << pattern << " on " << name;
      matched += expected ? 1 : 0;
    }
  }
  EXPECT_GT(matched, 1000U);
}

TEST(NameExpression, RefusesByNameWhatHasAnotherMeaningElsewhere) {
  for (const auto& [pattern, part] : {std::pair{"(a)\\1", "'\\1'"},
                                      {"\\Aa", "'\\A'"},
                                      {"\\u0041", "'\\u'"},
                                      {"[]a]", "'[]'"},
                                      {"[[.a.]]", "'[.'"},
                                      {"[[:w:]]", "'[:w:]'"},
                                      {"a{2}", "'{'"}}) {
    EXPECT_THAT([text = pattern] { name_expression(text); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(part)));
  }
}

TEST(NameExpression, AWildcardThatIsNoExpressionMatchesNothing) {
  EXPECT_FALSE(name_expression("*Send")("Send"));
}

}  // namespace
}  // namespace trawl
