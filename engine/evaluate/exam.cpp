#include "engine/evaluate/exam.hpp"

#include <atomic>
#include <chrono>
#include <cmath>
#include <map>
#include <ranges>

#include "engine/parallel.hpp"
#include "engine/recommend/algorithms.hpp"
#include "engine/validation.hpp"
#include "storage/mix.hpp"

namespace forage {
namespace {

using storage::Edge;

/// The marks that are means over users.
constexpr std::array means{&Evaluation::recall, &Evaluation::ndcg, &Evaluation::precision,
                           &Evaluation::hit_rate};

/// Sums over users, each of whom counts once however many queries they make.
struct Sums {
  Evaluation marks;
  std::uint64_t queries = 0;
  std::chrono::duration<double, std::milli> time{};

  void add(const Evaluation& other, double share) {
    for (const auto mean : means) marks.*mean += share * other.*mean;
  }
};

double gain_at(std::size_t place) { return 1 / std::log2(static_cast<double>(place) + 2); }

Evaluation mark(std::span<const Pick<ItemId>> picks, std::span<const ItemId> wanted,
                std::size_t wanted_count, std::size_t top) {
  const std::size_t places = std::max(top, picks.size());  // Tiers can be longer than `top`.
  double hits = 0;
  double gain = 0;
  for (std::size_t place = 0; place < picks.size(); ++place) {
    if (!std::ranges::binary_search(wanted, picks[place].id)) continue;
    ++hits;
    gain += gain_at(place);
  }
  double ideal = 0;
  for (std::size_t place = 0; place < std::min(places, wanted_count); ++place)
    ideal += gain_at(place);
  return {.recall = hits / static_cast<double>(wanted_count),
          .ndcg = gain / ideal,
          .precision = hits / static_cast<double>(places),
          .hit_rate = hits > 0 ? 1.0 : 0.0};
}

void validate_evaluation(const Evaluate& request) {
  validate_settings(request);
  const std::array ways{!request.test.empty(), request.holdout.has_value(), request.leave_one_out,
                        request.cold};
  if (std::ranges::count(ways, true) != 1) {
    fail(Code::invalid, "give exactly one of test, holdout, leave_one_out and cold");
  }
  if (request.holdout && (!(*request.holdout > 0) || *request.holdout >= 1)) {
    fail(Code::invalid, "holdout is a share between 0 and 1, such as 0.2");
  }
  if (request.top == 0) fail(Code::invalid, "top must be at least 1");
  if (request.user || !request.items.empty()) {
    fail(Code::invalid, "an evaluation asks for each user in turn, so it takes no user or items");
  }
}

}  // namespace

/// Where one thread examines users.
class Exam::Desk {
 public:
  Desk(const Exam& exam, Query settings, Scratch& scratch, std::span<std::atomic<bool>> recommended)
      : request_(exam.request_),
        graph_(exam.engine_.store.view(exam.graph_)),
        query_(std::move(settings)),
        scratch_(scratch),
        recommended_(recommended) {}

  void examine(const Examinee& examinee) {
    user_ = examinee.user;
    edges_.clear();
    if (user_ != none<UserId>) graph_.edges(items_of_user, user_, edges_);
    if (!request_.test.empty()) {
      ++sums.marks.users;
      sums.add(ask(edges_, examinee.wanted, examinee.wanted_count), 1);
      return;
    }

    std::vector likes(std::from_range, edges_ | std::views::filter(&Edge::liked));
    if (likes.empty()) return;
    ++sums.marks.users;
    if (request_.leave_one_out) {
      const double share = 1 / static_cast<double>(likes.size());
      for (const Edge& like : likes) sums.add(ask_without({&like, 1}), share);
    } else {
      sums.add(ask_without(request_.cold ? likes : latest(likes)), 1);
    }
  }

  Sums sums;

 private:
  /// The share to hold out: at least one, and never all. Equal times are ordered by the seed.
  [[nodiscard]] std::span<const Edge> latest(std::span<Edge> likes) const {
    std::ranges::sort(likes, {}, [&](const Edge& edge) {
      return std::pair(edge.time, mix(request_.seed, number(user_), edge.neighbor));
    });
    const std::size_t share = std::llround(*request_.holdout * static_cast<double>(likes.size()));
    return likes.last(std::max(1UZ, std::min(share, likes.size() - 1)));
  }

  Evaluation ask_without(std::span<const Edge> held_out) {
    const auto item_of = [](const Edge& edge) { return ItemId{edge.neighbor}; };
    query_.held_out.assign_range(held_out | std::views::transform(item_of));
    std::ranges::sort(query_.held_out);
    std::vector<Edge> rest = edges_;
    std::erase_if(rest, [&](const Edge& edge) {
      return std::ranges::binary_search(query_.held_out, item_of(edge));
    });
    return ask(rest, query_.held_out, held_out.size());
  }

  Evaluation ask(std::span<const Edge> edges, std::span<const ItemId> wanted, std::size_t count) {
    graph_.let_go();
    const auto start = std::chrono::steady_clock::now();
    query_.ask_as(graph_, user_, edges);
    const Picks picks = pick(graph_, query_, scratch_);
    sums.time += std::chrono::steady_clock::now() - start;
    ++sums.queries;
    for (const auto& picked : picks.items) {
      auto& seen = recommended_[number(picked.id)];
      if (!seen.load(std::memory_order_relaxed)) seen.store(true, std::memory_order_relaxed);
    }
    return mark(picks.items, wanted, count, request_.top);
  }

  const Evaluate& request_;
  GraphView graph_;
  Query query_;
  Scratch& scratch_;
  std::span<std::atomic<bool>> recommended_;
  UserId user_{};
  std::vector<Edge> edges_;
};

Exam::Exam(Engine& engine, const Evaluate& request)
    : engine_(engine), request_(request), graph_(engine.graph(request.graph)) {
  validate_evaluation(request);
}

std::vector<Examinee> Exam::examinees() const {
  std::vector<Examinee> all = request_.test.empty() ? from_graph() : from_test_cases();
  std::ranges::stable_sort(all, {},
                           [&](const Examinee& e) { return mix(request_.seed, number(e.user)); });
  if (request_.sample && *request_.sample < all.size()) all.resize(*request_.sample);
  return all;
}

std::vector<Examinee> Exam::from_test_cases() const {
  std::map<std::string_view, std::vector<std::string_view>> items_of;
  for (const TestCase& test : request_.test) {
    validate_id("a test's user", test.user);
    if (!test.items.empty()) items_of[test.user].append_range(test.items);
  }

  GraphView graph = engine_.store.view(graph_);
  std::vector<Examinee> all;
  for (auto& [name, items] : items_of) {
    graph.let_go();
    const UserId user = graph.find(all_users, name);
    if ((user == none<UserId> ? 0 : graph.user_degrees()[user]) < request_.min_items) continue;
    std::ranges::sort(items);
    items.erase(std::ranges::unique(items).begin(), items.end());
    all.push_back(
        {.user = user, .wanted = graph.find(all_items, items), .wanted_count = items.size()});
    std::ranges::sort(all.back().wanted);
  }
  return all;
}

std::vector<Examinee> Exam::from_graph() const {
  GraphView graph = engine_.store.view(graph_);
  const std::uint64_t fewest = std::max<std::uint64_t>(request_.min_items, request_.cold ? 1 : 2);
  std::vector<Examinee> all;
  for (NodeId user = 0; user < graph.state().issued[all_users.kind]; ++user) {
    if (graph.user_degrees()[UserId{user}] >= fewest) all.push_back({.user = UserId{user}});
  }
  return all;
}

Marks Exam::run(std::span<const Examinee> examinees,
                std::span<const double> spread_constants) const {
  Query settings = [&] {
    GraphView graph = engine_.store.view(graph_);
    return Query(graph, request_);
  }();
  settings.min_items = request_.min_items;
  settings.top_counts_tiers = request_.tiers;
  if (!spread_constants.empty()) settings.spread_constants = spread_constants;

  // Sums are kept by sitting and added in order, since floating-point addition is not associative.
  const auto sittings = examinees | std::views::chunk(32);
  std::vector<Sums> sums(sittings.size());
  std::vector<std::atomic<bool>> recommended(graph_.cache->capacity(all_items.kind));
  parallel_for(sums.size(), engine_.options.threads, [&](std::size_t sitting, unsigned worker) {
    const auto scratch = engine_.scratch.borrow();
    Desk desk(*this, settings, *scratch, recommended);
    for (const Examinee& examinee : sittings[static_cast<std::ptrdiff_t>(sitting)])
      desk.examine(examinee);
    sums[sitting] = desk.sums;
    if (worker == 0 && spread_constants.empty()) {
      engine_.report("evaluating", static_cast<double>(sitting) / static_cast<double>(sums.size()));
    }
  });

  Sums total;
  for (const Sums& part : sums) {
    total.marks.users += part.marks.users;
    total.queries += part.queries;
    total.time += part.time;
    total.add(part.marks, 1);
  }
  if (total.marks.users == 0) return {};
  for (const auto mean : means) total.marks.*mean /= static_cast<double>(total.marks.users);
  const auto items = std::max<std::uint64_t>(1, graph_.state->rows[storage::Relation::item_users]);
  total.marks.coverage =
      static_cast<double>(std::count(recommended.begin(), recommended.end(), true)) /
      static_cast<double>(items);
  return {.evaluation = total.marks,
          .query_ms = total.time.count() / static_cast<double>(total.queries)};
}

}  // namespace forage
