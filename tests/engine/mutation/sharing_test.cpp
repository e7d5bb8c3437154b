#include <chrono>
#include <thread>

#include <gtest/gtest.h>

#include "formats/load.hpp"
#include "tests/engine/mutation/random_models.hpp"
#include "tests/engine/mutation/shared_campaign.hpp"

namespace trawl::mutation {
namespace {

std::array<test::SharedCampaign, 5> campaign_of_each_kind() {
  std::mt19937 random(5);
  const ModelPtr machine = make_model(test::random_machine(random, 12, 2));
  return {{{machine, {}},
           {machine, {.sample = 200, .order = 2}},
           {petri::make_model(test::random_bounded_net(random)), {}},
           {load_model(test::source_file("data/cash_machine.json")), {.sample = 100}},
           {load_model(test::source_file("data/ecg-monitor.cpn")), {.sample = 60}}}};
}

TEST(SharedCampaign, GivesTheSameResultsOnOneToFourRanks) {
  for (const test::SharedCampaign& campaign : campaign_of_each_kind()) {
    const test::CampaignResults alone = campaign.run(1, 1);
    EXPECT_GT(alone.tally.total[Fate::alive], 0);
    for (const unsigned ranks : {2, 3, 4}) {
      EXPECT_TRUE(alone == campaign.run(ranks, 1 + ranks % 2)) << ranks;
    }
  }
}

// One rank fails soon after each start, and the next start has another number of ranks.
TEST(SharedCampaign, ResumesOnOtherRanksAfterOneFails) {
  for (const test::SharedCampaign& campaign : campaign_of_each_kind()) {
    test::Shelf shelf;
    std::optional<test::CampaignResults> resumed;
    unsigned starts = 0;
    while (!resumed) {
      const unsigned ranks = 1 + ++starts % 4;
      unsigned saves = 0;
      try {
        resumed = campaign.run(ranks, 1 + starts % 2, &shelf, [&](const Ranks& own) {
          if (own.rank() == starts / 4 % ranks && ++saves == starts) {
            throw LimitReached(Limit::time, "it is late");
          }
        });
      } catch (const LimitReached& limit) {
        EXPECT_TRUE(std::string_view(limit.what()).ends_with("it is late"));
      }
    }
    EXPECT_GT(starts, 2);
    EXPECT_TRUE(resumed == campaign.run(1, 1));
  }
}

TEST(SharedCampaign, KeepsWhatWasJudgedWhenOneRankIsInterrupted) {
  std::mt19937 random(2);
  const ModelPtr model = make_model(test::random_machine(random, 12, 0));
  std::atomic<bool> interrupt{false};
  Job steady({.threads = 1}), interrupted({.threads = 1, .interrupt = &interrupt});
  std::array<Tally, 2> tallies;
  std::uint64_t mutants = 0;
  const auto work = [&](Ranks& ranks) {
    Job& job = ranks.leads() ? interrupted : steady;
    const auto subject = make_subject(model, job);
    const Population population(*subject, {}, job);
    if (ranks.leads()) mutants = population.ranks();
    const auto hold_up = [&](const Row& /*row*/) {
      if (ranks.leads()) interrupt = true;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      return false;
    };
    Campaign{*subject, population, job, &ranks}.fold(Traces(*subject, Suite(), job),
                                                     {.on_row = hold_up, .wanted = hold_up}, 0,
                                                     population.ranks(), tallies[ranks.rank()]);
  };
  EXPECT_THROW(test::on_ranks(2, work), LimitReached);
  EXPECT_TRUE(tallies[0] == tallies[1]);
  EXPECT_GT(tallies[0].total.mutants(), 0);
  EXPECT_LT(tallies[0].total.mutants(), mutants);
}

// A checksum does not stop a forgery.
TEST(SharedCampaign, SurvivesAnyBytesInACheckpoint) {
  std::mt19937 random(7);
  const test::SharedCampaign campaign(make_model(test::random_machine(random, 3, 0)), {});
  test::Shelf sound;
  campaign.run(1, 1, &sound);
  int refused = 0;
  for (int trial = 0; trial < 200; ++trial) {
    test::Shelf shelf = sound;
    std::string& record = shelf[0][random() % shelf[0].size()];
    record[random() % record.size()] = static_cast<char>(random());
    try {
      campaign.run(1, 1, &shelf);
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 50);
}

}  // namespace
}  // namespace trawl::mutation
