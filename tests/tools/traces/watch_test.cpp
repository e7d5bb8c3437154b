#include <string>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/tools/in_folder.hpp"

namespace trawl::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Traces : public InFolder {
 protected:
  Traces() {
    for (const char* name : {"insulin-pump.cpn", "printer.cpn", "night_light.scxml"})
      scratch.write(name, contents_of(source_file(std::string("data/") + name)));
  }
};

TEST_F(Traces, KeepTheirWholeJsonWhenWatched) {
  const std::string check = "trawl check insulin-pump.cpn --ctl 'EF Cartridge' ";
  const nlohmann::json plain = shell(check + "--json").json()["results"][0];
  nlohmann::json watched = shell(check + "--json --watch Off --watch 'Cart*'").json()["results"][0];
  EXPECT_EQ(plain["shortest"], true);
  EXPECT_EQ(watched["trace"][0]["watched"], nlohmann::json{"Pump'Off 1: -1`()"});
  for (nlohmann::json& step : watched["trace"]) step.erase("watched");
  EXPECT_EQ(watched, plain);
  EXPECT_THAT(shell(check + "--watch Cartridge").out,
              AllOf(HasSubstr("Cartridge: +1`8"), Not(HasSubstr("Needs_"))));
  expect_refused(check + "--watch Cartrige", "no place matches 'Cartrige'; did you mean");
}

TEST_F(Traces, OfAStopAreWatchedToo) {
  EXPECT_THAT(shell("trawl explore printer.cpn --watch Queue").err,
              HasSubstr("  to Queue=1`1\n  and on from step 1"));
}

TEST_F(Traces, ReadTheSameFromACheckpoint) {
  const std::string check = "trawl check night_light.scxml --ctl 'EF dimmed' --checkpoint saved";
  const Outcome first = shell(check), resumed = shell(check);
  EXPECT_THAT(first.out, HasSubstr("after 10ms"));
  EXPECT_EQ(resumed.out, first.out);
  EXPECT_NE(resumed.err, first.err);
}

TEST_F(Traces, EndProperlyInASavedGraph) {
  scratch.write("end.scxml", R"(<scxml><state id="a"><transition event="x" target="end"/></state>
                                <final id="end"/></scxml>)");
  const Outcome outcome =
      shell("trawl explore end.scxml -o g.trawl && trawl check g.trawl --ctl 'AG (final <-> end)'");
  EXPECT_EQ(outcome.exit, 0) << outcome.err;
  expect_refused("trawl check g.trawl --bound '{1}'", "a saved graph holds none");
}

}  // namespace
}  // namespace trawl::test
