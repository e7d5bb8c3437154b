#include <cstring>

#include "tests/support/sanitizers.hpp"
#include "tests/tools/adapter/devices.hpp"

namespace trawl::test {
namespace {

class ShippedDevices : public Devices {
 protected:
  static std::string data(const std::string& name) { return source_file("data/" + name).string(); }
  static std::string run(const std::string& device, const std::string& script) {
    return fmt::format("run '{0}/{1}' --adapter \"python3 '{0}'/{2}\"", data(device),
                       device == "redis" ? "redis.cnet" : device + ".cpn", script);
  }
};

TEST_F(ShippedDevices, ThePumpPassesAndItsFaultsAreFound) {
  EXPECT_EQ(result(run("pump", "adapter.py") + " --tests 20")["coverage"], 1);
  SKIP_UNDER_SANITIZERS("the faults take the same paths");
  std::istringstream faults(shell("python3 -B '" + data("pump/faults.py") + "'").out);
  std::vector<std::string> missed;
  int count = 0;
  for (std::string fault; faults >> fault; ++count) {
    const Outcome outcome =
        shell("export PYTHONDONTWRITEBYTECODE=1; trawl " + run("pump", "faults.py " + fault) +
              " --max-failures 1 --shrink-runs 0");
    if (outcome.exit != 1 || outcome.out.find("AssertionError") != std::string::npos)
      missed.push_back(fault);
  }
  EXPECT_EQ(count, 30);
  EXPECT_THAT(missed, testing::SizeIs(testing::Le(2)));
}

TEST_F(ShippedDevices, TheAdaptersAreShort) {
  for (const char* adapter : {"pump/adapter.py", "syringe/adapter.py"})
    EXPECT_LE(std::ranges::count(contents_of(data(adapter)), '\n'), 15) << adapter;
  EXPECT_LE(std::ranges::count(contents_of(data("redis/redis.cnet")), '\n'), 70);
}

TEST_F(ShippedDevices, ThePublishedSyringeDriver) {
  SKIP_WITHOUT_CORPUS();
  const std::string driver = contents_of(data("syringe/driver.py"));
  scratch.write("a.py", contents_of(data("syringe/adapter.py")));
  const std::string command =
      fmt::format("run '{}' --setup '{}' --adapter 'python3 a.py' -o f.jsonl",
                  (corpus() / "cpn/selabhvl__cpnmcdctesting/T34PIMwithZ_1.cpn").string(),
                  data("syringe/syringe.trawl.toml"));
  scratch.write("driver.py", driver);
  EXPECT_EQ(result(command)["behaviours"]["transitions"]["covered"], 58);
  for (const auto& [right, wrong] :
       {std::pair("volume > 1", "volume > 0"), {"min(10,", "min(11,"}}) {
    scratch.write("driver.py",
                  std::string(driver).replace(driver.find(right), std::strlen(right), wrong));
    EXPECT_EQ(result(command, 1)["causes"], 1) << wrong;
  }
}

TEST_F(ShippedDevices, Redis) {
  SKIP_UNDER_SANITIZERS("they are too slow for the clock's tolerance");
  const nlohmann::json passed = result(run("redis", "adapter.py") + " --tests 8 --record r.json");
  EXPECT_GT(passed["steps"], 100);
  EXPECT_FALSE(passed.contains("delays_tested"));
  EXPECT_THAT(text("r.json"), testing::HasSubstr(R"("system_version":"Redis )"));
  result(
      run("redis", "faults.py MessagesAreCut") + " --max-failures 3 --weight pexpire=0 -o f.jsonl",
      1);
  EXPECT_THAT(inputs("f.jsonl"), testing::ElementsAre(testing::SizeIs(2)));
}

TEST_F(ShippedDevices, AltWalkerTestsRunAsTheyAre) {
  scratch.write("shop.json", R"({"models": [{"name": "Shop", "startElementId": "v0",
    "actions": ["items = 0; paid = false;"],
    "vertices": [{"id": "v0", "name": "v_home"}, {"id": "v1", "name": "v_done"}],
    "edges": [
      {"id": "e1", "name": "e_add", "sourceVertexId": "v0", "targetVertexId": "v0", "guard": "items < 3", "actions": ["items++;"]},
      {"id": "e2", "name": "e_pay", "sourceVertexId": "v0", "targetVertexId": "v0"},
      {"id": "e3", "name": "e_done", "sourceVertexId": "v0", "targetVertexId": "v1", "guard": "paid"},
      {"id": "e4", "name": "e_home", "sourceVertexId": "v1", "targetVertexId": "v0", "actions": ["items = 0; paid = false;"]}]}]})");
  std::filesystem::create_directory(scratch.path("tests"));
  const auto write_tests = [&](int most) {
    scratch.write("tests/test.py", fmt::format(R"(def setUpRun(): print("hello")
class Shop:
  def setUpModel(self): self.n = 0
  def v_home(self, data): assert int(data["items"]) == self.n, "wrong count"
  def v_done(self, data, step): assert (data["paid"], step["name"]) == ("true", "v_done")
  def e_add(self): self.n = min(self.n + 1, {})
  def e_pay(self, data): data["paid"] = True
  def e_done(self): pass
  def e_home(self): self.n = 0
)",
                                               most));
  };
  const std::string command = fmt::format("run shop.json --tests 5 --adapter \"python3 '{}'\"",
                                          data("adapters/altwalker.py"));
  write_tests(3);
  EXPECT_EQ(result(command)["coverage"], 1);
  write_tests(2);
  const nlohmann::json failure = result(command, 1)["failures"][0];
  EXPECT_EQ(failure["verdict"], "ASSERTION_FAILED");
  EXPECT_EQ(failure["message"], "AssertionError: wrong count");
  EXPECT_EQ(failure["shrunk_steps"], 3);
}

}  // namespace
}  // namespace trawl::test
