#include "engine/search/search_driver.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <xxhash.h>

#include "engine/model/state_codec.hpp"
#include "engine/search/figures.hpp"
#include "engine/support/assertion.hpp"

namespace trawl {
namespace {

void require_same_packing(const Model& model, Ranks& ranks) {
  if (ranks.size() == 1) return;
  const std::unique_ptr<StateCodec> codec = model.codec();
  ByteWriter packing;
  write_layout(packing.text(codec->legend()), codec->layout());
  const auto digests =
      ranks.gather(std::to_string(XXH3_64bits(packing.bytes.data(), packing.bytes.size())));
  if (std::ranges::count(digests, digests[0]) != std::ssize(digests)) {
    throw InputError("the ranks pack the model differently: they must run the same build of trawl");
  }
}

std::optional<SavedHeading> latest_heading(const Archive* archive, const ModelPtr& model) {
  if (archive == nullptr || archive->parts() == 0) return std::nullopt;
  SavedHeading heading = read_heading(*archive, model);
  // A finished search has saved no states, so only a new search can check its result.
  if (heading.finished && archive->in_doubt()) return std::nullopt;
  return heading;
}

}  // namespace

SearchDriver::SearchDriver(ModelPtr model, Job& job, const SearchOptions& options, Ranks& ranks,
                           Partition& partition, Inspector* inspector)
    : model_(std::move(model)),
      options_(options),
      ranks_(ranks),
      partition_(partition),
      inspector_(inspector),
      search_(*model_, job, options, ranks, partition, inspector),
      order_((options.order == SearchOrder::breadth_first ? breadth_first : depth_first)(search_)) {
}

void SearchDriver::start(const std::optional<SavedHeading>& saved) {
  if (saved) return resume(*saved);
  deliver_new(ranks_.leads() ? model_->initial_state() : std::vector<Word>());
  order_->advance();
  all_.in_level = true;
}

void SearchDriver::resume(const SavedHeading& heading) {
  earlier_ = heading.figures;
  depth_ = earlier_.depth;
  std::vector<Word> strays;
  search_.expect_saved_states(true);
  on_all_ranks([&] { strays = deliver_saved_states(*options_.archive, heading, search_); });
  search_.expect_saved_states(false);
  if (all_.limit) {
    all_.limit = {
        all_.limit->limit(),
        fmt::format("{} while reading the checkpoint, which stays as it is", all_.limit->what())};
    return;
  }
  if (all_.states != heading.figures.states) {
    throw InputError("the checkpoint is damaged: some of its states are missing");
  }
  deliver_new(strays);
  level_inspected_ = !all_.in_level && !all_.limit;
}

void SearchDriver::deliver_new(std::span<const Word> states) {
  const std::vector<Word> arrivals(states.size() / model_->state_words(), kNoArrival);
  on_all_ranks([&] { search_.deliver(0, {states, arrivals}); });
}

void SearchDriver::on_all_ranks(const std::function<void()>& work) {
  search_.halt().on_failure(work);
  agree();
}

bool SearchDriver::run_level() {
  if (over()) return false;
  if (!all_.in_level) {
    order_->advance();
    ++depth_;
  }
  unsaved_ = true;
  search_.choose_edges();
  if (options_.order == SearchOrder::breadth_first) search_.start_level(depth_);
  do {
    order_->visit();
    agree();
    if (all_.save_due && !over()) save(figures(), false);
  } while (all_.in_level && !over());
  level_inspected_ = !all_.in_level;
  const auto can_work = [this] { return !all_.limit || all_.limit->limit() == Limit::states; };
  if (all_.in_level && inspector_ != nullptr && can_work()) {
    on_all_ranks([this] { search_.inspect_level(); });
    level_inspected_ = can_work();
  }
  return !over();
}

// A long thin graph comes here once for each state, so the status is written in place.
inline void SearchDriver::read_status(RoundStatus& own) {
  bool in_level = false, on_work_lists = !search_.strays().empty();
  for (unsigned worker = 0; worker < search_.job().threads(); ++worker) {
    in_level |= !search_.level(worker).blocks.empty();
    on_work_lists |= !search_.work_list(worker).blocks.empty();
  }
  own.states = search_.states();
  own.in_level = in_level;
  own.on_work_lists = on_work_lists;
  own.save_due = options_.archive != nullptr && options_.archive->due();
  own.goal_met = search_.goal_met();
  if (search_.halt().limit) own.limit = search_.halt().limit;
}

std::string SearchDriver::report() {
  RoundStatus own;
  read_status(own);
  const ModelPtr& roomier = search_.halt().roomier;
  ByteWriter out;
  out.number(own.states);
  for (const bool flag : {own.in_level, own.on_work_lists, own.save_due, own.goal_met,
                          own.limit.has_value(), roomier != nullptr}) {
    out.number(flag ? 1 : 0);
  }
  if (own.limit) out.number(static_cast<int>(own.limit->limit())).text(own.limit->what());
  if (roomier) write_layout(out, roomier->codec()->layout());
  return std::move(out.bytes);
}

std::uint64_t SearchDriver::hear(std::string_view report, unsigned rank) {
  ByteReader in(report);
  const std::uint64_t states = in.number();
  all_.states += states;
  bool limited = false, outgrown = false;
  for (bool* flag :
       {&all_.in_level, &all_.on_work_lists, &all_.save_due, &all_.goal_met, &limited, &outgrown}) {
    *flag |= in.number() != 0;
  }
  if (limited) {
    const auto kind = static_cast<Limit>(in.number());
    const std::string where = kind == Limit::memory ? fmt::format(" on rank {}", rank) : "";
    const LimitReached limit(kind, std::string(in.text()) + where);
    if (!all_.limit) all_.limit = limit;
  }
  if (outgrown) {
    const std::unique_ptr<StateCodec> codec = model_->codec();
    throw Outgrown{codec->repacked(read_layout(in, codec->layout()))};
  }
  return states;
}

void SearchDriver::agree() {
  if (ranks_.size() == 1) {
    ranks_.clear_alarm();
    if (search_.halt().roomier) throw Outgrown{search_.halt().roomier};
    read_status(all_);
  } else {
    const std::vector<std::string> reports = search_.settle([this] { return report(); });
    all_ = {};
    std::vector<std::uint64_t> held(reports.size());
    for (unsigned rank = 0; rank < reports.size(); ++rank) held[rank] = hear(reports[rank], rank);
    const bool more_to_do = all_.limit ? all_.limit->limit() == Limit::memory : !over();
    if (more_to_do && partition_.give_up_if_uneven(held)) throw Outgrown{model_};
  }
  search_.start_round(all_.states);
  try {
    if (!all_.limit) search_.job().check_states(all_.states);
  } catch (const LimitReached& limit) {
    all_.limit = limit;
  }
}

Exploration SearchDriver::figures() {
  Exploration all = earlier_;
  all.depth = options_.order == SearchOrder::breadth_first ? depth_ : 0;
  const Exploration own = search_.figures();
  if (ranks_.size() == 1) {
    add_figures(all, own);
  } else {
    gather_figures(own, all);
  }
  // The checkpoint's states are in the store again, unless a limit came first.
  all.states = std::max(all.states - earlier_.states, earlier_.states);
  return all;
}

void SearchDriver::gather_figures(const Exploration& own, Exploration& all) {
  const std::unique_ptr<StateCodec> codec = model_->codec();
  ByteWriter out;
  write_figures(out, own);
  out.number(own.bytes_sent).number(own.cut).text(codec->notes());
  for (const std::string& report : search_.settle([&] { return out.bytes; })) {
    ByteReader in(report);
    Exploration part = read_figures(in);
    part.bytes_sent = in.number();
    part.cut = in.number();
    codec->add_notes(in.text());
    add_figures(all, part);
    all.states_by_rank.push_back(part.states);
  }
}

void SearchDriver::save(const Exploration& figures, bool finished) {
  const std::string findings = inspector_ != nullptr ? inspector_->findings() : "";
  save_search(search_, {figures, finished, findings, model_}, *options_.archive);
}

Exploration SearchDriver::finish(bool satisfied) {
  Exploration all = figures();
  // Every state but the first was reached by an edge.
  TRAWL_ASSERT(all_.limit || all_.goal_met || options_.archive != nullptr ||
               (all.states != 0 && all.states - 1 <= all.edges && all.deadlocks <= all.states));
  if (options_.archive != nullptr && (unsaved_ || satisfied)) save(all, satisfied || finished());
  all.states = std::min(all.states, search_.job().max_states());
  if (all_.limit) all.stopped = search_.explain(*all_.limit);
  return all;
}

void search_until_it_fits(const ModelPtr& model, Ranks& ranks, const Archive* archive,
                          const SearchAttempt& attempt) {
  require_same_packing(*model, ranks);
  std::optional<SavedHeading> saved = latest_heading(archive, model);
  Partition partition = saved && saved->finished ? Partition() : Partition(model, ranks);
  bool again = false;
  until_it_fits(saved ? saved->model : model, [&](const ModelPtr& packed) {
    if (std::exchange(again, true)) saved = latest_heading(archive, model);
    attempt(packed, partition, saved);
  });
}

}  // namespace trawl
