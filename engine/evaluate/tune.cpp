#include <chrono>
#include <ranges>

#include "engine/evaluate/exam.hpp"
#include "engine/evaluate/nelder_mead.hpp"
#include "engine/neighborhood/spread_constants.hpp"
#include "engine/operations.hpp"
#include "forage/limits.hpp"
#include "storage/transaction.hpp"

namespace forage {
namespace {

using Clock = std::chrono::steady_clock;
using Constants = std::vector<double>;

/// Fewer say nothing about eight constants.
constexpr std::size_t fewest_users = 40;
/// About what the search needs to settle; the sample is as large as leaves time for them.
constexpr double wanted_trials = 150;

Point to_point(const SpreadConstants& constants) {
  Point point(spread_parameters.size());
  for (const auto& [axis, p] : std::views::enumerate(spread_parameters)) {
    point[axis] = (constants.*p.member - p.lowest) / (p.highest - p.lowest);
  }
  return point;
}

Constants to_constants(const Point& point) {
  Constants constants;
  for (const auto& [axis, p] : std::views::enumerate(spread_parameters)) {
    constants.push_back(p.lowest + point[axis] * (p.highest - p.lowest));
  }
  return constants;
}

std::map<std::string, double> by_name(std::span<const double> values) {
  const auto constants = SpreadConstants::from(values);
  std::map<std::string, double> named;
  for (const SpreadParameter& p : spread_parameters) named.emplace(p.name, constants.*p.member);
  return named;
}

double merit(const Evaluation& evaluation) { return evaluation.recall + evaluation.ndcg; }

void store(Engine& engine, std::string_view graph, const Constants& constants) {
  storage::Transaction transaction(engine.store);
  transaction.graph(graph).constants = constants;
  transaction.commit();
}

/// How many users can be examined in a second.
double pace(const Exam& exam, std::span<const Examinee> examinees, const Constants& constants) {
  examinees = examinees.first(std::min(examinees.size(), 256UZ));
  std::ignore = exam.run(examinees, constants);  // Once to fill the cache.
  const auto start = Clock::now();
  std::ignore = exam.run(examinees, constants);
  return static_cast<double>(examinees.size()) / Duration(Clock::now() - start).count();
}

}  // namespace

Tuning perform(Engine& engine, const Tune& request) {
  const auto start = Clock::now();
  const auto spent = [&] { return Duration(Clock::now() - start) / request.budget; };
  if (!(request.budget.count() > 0)) fail(Code::invalid, "budget must be more than zero");
  if (request.budget.count() > limits::tune_seconds) {
    fail(Code::too_large, "budget may be up to {} seconds", limits::tune_seconds);
  }
  engine.store.require_writable();
  const Constants current = engine.graph(request.graph).state->constants;
  if (request.reset) {
    if (!current.empty()) store(engine, request.graph, {});
    return {.constants = by_name({})};
  }

  Evaluate settings;
  settings.graph = request.graph;
  settings.top = request.top;
  settings.seed = request.seed;
  settings.holdout = 0.2;
  const Exam exam(engine, settings);
  const std::vector<Examinee> everyone = exam.examinees();
  if (everyone.size() < fewest_users) {
    fail(Code::invalid, "tuning needs {} users with two edges or more, and the graph has {}",
         fewest_users, everyone.size());
  }

  // The search sees one sample, and a larger one of other users judges what it finds.
  const Point origin = to_point(SpreadConstants::from(current));
  const double affordable =
      pace(exam, everyone, to_constants(origin)) * request.budget.count() / wanted_trials;
  const auto size =
      std::clamp(static_cast<std::size_t>(affordable), fewest_users / 2, everyone.size() / 2);
  const auto searched = std::span(everyone).first(size);
  const auto judges = std::span(everyone).last(std::min(5 * size, everyone.size() - size));

  Tuning tuning{.current = exam.run(judges, to_constants(origin)).evaluation};
  const double kept_for_judging = spent();
  const auto score = [&](const Point& point) {
    ++tuning.trials;
    engine.report("tuning", spent());
    return merit(exam.run(searched, to_constants(point)).evaluation);
  };
  const Constants tuned =
      to_constants(climb(origin, score, [&] { return spent() < 0.98 - kept_for_judging; }));

  tuning.tuned = exam.run(judges, tuned).evaluation;
  tuning.stored = merit(*tuning.tuned) > merit(*tuning.current);
  if (tuning.stored) store(engine, request.graph, tuned);
  tuning.constants = by_name(tuning.stored ? tuned : current);
  return tuning;
}

}  // namespace forage
