#include "engine/models/coloured/run/live_marking.hpp"

#include <algorithm>
#include <memory>

#include "engine/model/value_syntax.hpp"
#include "engine/models/ml/basis/library.hpp"

namespace trawl::coloured {

LiveMarking::LiveMarking(const CompiledNet& net) : net_(net), places_(net.places.size()) {}

void LiveMarking::clear() {
  for (Place& place : places_) {
    place.stocks.clear_and_dispose(std::default_delete<Stock>());
    place.total = place.settled_total = 0;
    place.stamps.clear();
    place.lists = {};
    for (auto& [spelling, count] : place.counters) count = 0;
  }
  touched_.clear();
}

Stock& LiveMarking::stock_of(std::uint32_t place, ml::Value colour) {
  StockSet& stocks = places_[place].stocks;
  const auto is_before = [](const Stock& stock, ml::Value wanted) {
    return ml::compare(stock.colour, wanted) < 0;
  };
  // New colours often come in rising order, as numbers and times do.
  const int after_last = stocks.empty() ? 1 : ml::compare(colour, stocks.rbegin()->colour);
  if (after_last == 0) return *stocks.rbegin();
  const auto next = after_last > 0 ? stocks.end() : stocks.lower_bound(colour, is_before);
  if (next != stocks.end() && ml::equal(next->colour, colour)) return *next;
  auto* const stock = new Stock;
  stock->colour = colour;
  stock->place = place;
  return *stocks.insert_before(next, *stock);
}

void LiveMarking::release(Stock& stock) {
  if (stock.count != 0 || stock.is_touched || !stock.demands.empty()) return;
  StockSet& stocks = places_[stock.place].stocks;
  stocks.erase_and_dispose(stocks.iterator_to(stock), std::default_delete<Stock>());
}

void LiveMarking::note_change(Stock& stock, std::int64_t tokens, double stamp) {
  if (!std::exchange(stock.is_touched, true)) touched_.push_back(&stock);
  stock.count = add_copies(0, stock.count + tokens);
  Place& place = places_[stock.place];
  place.total += tokens;
  place.lists = {};
  if (place.sorts_stamps && (place.stamps[stamp] += tokens) == 0) place.stamps.erase(stamp);
  if (place.counters.empty()) return;
  const auto counter =
      place.counters.find(plain_spelling(net_.places[stock.place].colours->show(stock.colour)));
  if (counter != place.counters.end()) counter->second += tokens;
}

void LiveMarking::add(std::uint32_t place, ml::Value colour, std::uint32_t count, double stamp) {
  Stock& stock = stock_of(place, colour);
  note_change(stock, count, stamp);
  if (net_.places[place].timed) stock.stamps[stamp] += count;
}

Stamps::iterator LiveMarking::remove_stamped(Stock& stock, Stamps::iterator stamp,
                                             std::uint32_t count) {
  note_change(stock, -std::int64_t{count}, stamp->first);
  return (stamp->second -= count) == 0 ? stock.stamps.erase(stamp) : stamp;
}

void LiveMarking::take(const Demand& demand, double now) {
  Stock& stock = *demand.stock;
  if (!net_.places[stock.place].timed) return note_change(stock, -std::int64_t{demand.count}, 0);
  const auto is_ready = [&](Stamps::iterator at) { return at->first - demand.early <= now; };
  auto at = stock.stamps.upper_bound(now + demand.early);
  while (at != stock.stamps.end() && is_ready(at)) ++at;  // for rounding
  for (std::uint32_t wanted = demand.count; wanted > 0;) {
    if (!is_ready(--at)) continue;
    const std::uint32_t copies = std::min(wanted, at->second);
    wanted -= copies;
    at = remove_stamped(stock, at, copies);
  }
}

void LiveMarking::remove_ready(std::uint32_t place, double now) {
  for (Stock& stock : places_[place].stocks) {
    if (!net_.places[place].timed) note_change(stock, -std::int64_t{stock.count}, 0);
    for (auto at = stock.stamps.begin(); at != stock.stamps.end() && at->first <= now;)
      at = remove_stamped(stock, at, at->second);
  }
}

ml::Value LiveMarking::only_token(std::uint32_t place) const {
  if (total(place) != 1) return {};
  return std::ranges::find(stocks(place), 1U, &Stock::count)->colour;
}

ml::Value LiveMarking::list_of(std::uint32_t place, bool with_stamps, ml::Heap& heap) {
  ml::Value& known = places_[place].lists[with_stamps ? 1 : 0];
  if (known) return known;
  ml::Value list = ml::kNil;
  const auto add = [&](ml::Value token, std::uint32_t count, double stamp) {
    if (with_stamps) {
      const ml::Value time =
          net_.source.real_time ? heap.real(stamp) : ml::Value::of(std::llround(stamp));
      token = heap.variant(ml::kStampedTag, heap.tuple({token, time}));
    }
    for (; count > 0; --count) list = heap.cons(token, list);
  };
  // Lists are built from their ends.
  for (auto stock = stocks(place).rbegin(); stock != stocks(place).rend(); ++stock) {
    if (stock->stamps.empty()) add(stock->colour, stock->count, 0);
    for (auto stamp = stock->stamps.rbegin(); stamp != stock->stamps.rend(); ++stamp)
      add(stock->colour, stamp->second, stamp->first);
  }
  return known = list;
}

double LiveMarking::stamp_after(std::uint32_t place, double time) const {
  const auto next = places_[place].stamps.upper_bound(time);
  return next == places_[place].stamps.end() ? kNever : next->first;
}

const std::uint64_t& LiveMarking::counter_of(std::uint32_t place, const std::string& spelling) {
  std::uint64_t& counter = places_[place].counters[spelling] = 0;
  for (const Stock& stock : stocks(place)) {
    if (plain_spelling(net_.places[place].colours->show(stock.colour)) == spelling)
      counter += stock.count;
  }
  return counter;
}

void LiveMarking::keep_values(ml::Collector& collector) {
  for (Place& place : places_) {
    place.lists = {};
    for (Stock& stock : place.stocks) collector.keep(stock.colour);
  }
}

}  // namespace trawl::coloured
