#include "formats/io/escape.hpp"

#include <gtest/gtest.h>

namespace trawl {
namespace {

TEST(Escape, KeepsACellText) {
  EXPECT_EQ(csv_cell("café"), "café");
  EXPECT_EQ(csv_cell("a;\"b\""), R"("a;""b""")");
  EXPECT_EQ(csv_cell("=A1"), "'=A1");
  EXPECT_EQ(without_apostrophe("'=A1"), "=A1");
  EXPECT_EQ(without_apostrophe("'tis"), "'tis");
}

TEST(Escape, MakesAnyBytesFitForXml) {
  EXPECT_EQ(xml_escaped("<a b='é'>&\"\n"), "&lt;a b=&#39;é&#39;&gt;&amp;&quot;&#10;");
  EXPECT_EQ(xml_escaped("\x01\xE9<\xC3"), "\uFFFD\uFFFD&lt;\uFFFD");
}

}  // namespace
}  // namespace trawl
