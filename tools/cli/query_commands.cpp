#include <boost/unordered/unordered_flat_map.hpp>

#include "engine/fields.hpp"
#include "tools/cli/file_flags.hpp"
#include "tools/cli/invocation.hpp"

namespace forage::cli {
namespace {

std::string joined(const std::vector<std::string>& texts) {
  std::string all;
  for (const std::string& text : texts) (all += all.empty() ? "" : ", ") += text;
  return all;
}

void note_unknown(const std::vector<std::string>& ids) {
  if (!ids.empty()) note("Unknown: " + joined(ids));
}

Sheet scores(const char* kind, const std::vector<Scored>& list, bool explained) {
  Sheet sheet{.header = {kind, "score"}};
  if (explained) sheet.header.emplace_back("because");
  for (const Scored& entry : list) {
    Row& row = sheet.rows.emplace_back(Row{entry.id, entry.score});
    if (explained) row.emplace_back(entry.because.transform(joined).value_or(""));
  }
  return sheet;
}

void present_recommendations(Invocation& call, const Recommendations& answer) {
  note_unknown(answer.unknown);
  if (answer.algorithm == Algorithm::popular && call.arguments().one("algorithm") != "popular") {
    note("With no usable seed, these are the popular items.");
  }
  call.print(scores("item", answer.items, call.arguments().has("explain")));
  if (!answer.users.empty()) call.print(scores("user", answer.users, false));
}

void present_moves(Invocation& call, const Moves& moves) {
  note_unknown(moves.unknown);
  Sheet sheet{.header = {"item", "referrer"}};
  for (std::size_t i = 0; i < moves.items.size(); ++i) {
    sheet.rows.push_back({moves.items[i], moves.referrers[i]});
  }
  call.print(sheet);
}

Sheet edges(const char* kind, const std::vector<ShownEdge>& list) {
  Sheet sheet{.header = {kind, "weight", "time"}};
  for (const ShownEdge& edge : list)
    sheet.rows.push_back({edge.id, edge.weight, calendar(edge.time)});
  return sheet;
}

void present_node(Invocation& call, const Shown& node) {
  note_unknown(node.unknown);
  if (!call.wants_csv()) {
    Sheet facts{.rows = {{"edges", node.total}}};
    if (node.weight) facts.rows.push_back({"weight", *node.weight});
    if (node.hidden == true) facts.rows.push_back({"hidden", "true"});
    if (!node.tags.empty()) facts.rows.push_back({"tags", joined(node.tags)});
    call.print(facts);
  }
  call.print(edges(call.arguments().has("user") ? "item" : "user", node.edges));
  if (node.friends && !node.friends->empty()) {
    Sheet friends{.header = {"friend", "weight"}};
    for (const ShownEdge& tie : *node.friends) friends.rows.push_back({tie.id, tie.weight});
    call.print(friends);
  }
  if (node.edges.size() < node.total) note("--top and --offset show the other edges.");
}

void present_comparison(Invocation& call, const Comparison& comparison) {
  Sheet sheet{.header = {"algorithm", "users", "recall", "ndcg", "precision", "hit_rate",
                         "coverage", "query_ms"}};
  for (const Contender& one : comparison.algorithms) {
    sheet.rows.push_back({enum_name(one.algorithm), one.users, one.recall, one.ndcg, one.precision,
                          one.hit_rate, one.coverage, one.query_ms});
  }
  call.print(sheet);
}

/// Each user's likes, in the file's order.
std::vector<TestCase> read_test_cases(const std::string& path, const FileOptions& options) {
  RowFile file = value_or_fail(RowFile::open(path, RowKind::edges, options));
  std::vector<TestCase> cases;
  boost::unordered_flat_map<std::string, std::size_t> positions;
  for (std::vector<Change> rows; value_or_fail(file.read(rows));) {
    for (Change& row : rows) {
      auto& edge = std::get<Add>(row);
      if (edge.weight <= 0) continue;
      const auto [position, added] = positions.try_emplace(edge.user, cases.size());
      if (added) cases.push_back({.user = edge.user});
      cases[position->second].items.push_back(std::move(edge.item));
    }
  }
  if (cases.empty()) fail(Code::invalid, "{} holds no likes to test against", path);
  return cases;
}

void evaluate(Invocation& call) {
  Request request = call.request("test");
  if (call.arguments().has("compare")) request = Compare{std::get<Evaluate>(request)};
  auto* compare = std::get_if<Compare>(&request);
  if (const auto path = call.arguments().one("test")) {
    Evaluate& settings = compare != nullptr ? *compare : std::get<Evaluate>(request);
    settings.test = read_test_cases(*path, file_options(call.arguments()));
  }
  const Answer answer = call.ask(request);
  if (compare != nullptr && !call.wants_json()) {
    present_comparison(call, std::get<Comparison>(answer));
  } else {
    call.print(answer);
  }
}

}  // namespace

std::vector<Command> query_commands() {
  const Flag test{"test", Flag::Takes::one, "FILE", "Edges that the users went on to make"};
  return {
      {.name = "recommend",
       .summary = "List items for a user, or for some items",
       .examples =
           {"forage recommend shop.db --user ana --top 10 --explain",
            "forage recommend shop.db --item kettle --weighted-item teapot 2.5 --algorithm emu"},
       .run = [](Invocation& call) { call.answer<Recommend>(present_recommendations); }},
      {.name = "walk",
       .summary = "List every move of a random walk",
       .examples = {"forage walk shop.db --item kettle --draws 5 --depth 2"},
       .run = [](Invocation& call) { call.answer<Walk>(present_moves); }},
      {.name = "show",
       .summary = "Show what is stored about a user or an item",
       .examples = {"forage show shop.db --user ana"},
       .run = [](Invocation& call) { call.answer<Show>(present_node); }},
      {.name = "evaluate",
       .summary = "Score recommendations against edges that they did not see",
       .examples = {"forage evaluate shop.db --holdout 0.2 --algorithm emu",
                    "forage evaluate shop.db --test later.csv --top 20"},
       .flags = with_file_flags({test, {.name = "compare", .help = "Score every algorithm"}}),
       .run = evaluate},
      {.name = "compare",
       .summary = "Score every algorithm on this graph, in one table",
       .examples = {"forage compare shop.db --holdout 0.2 --top 20"},
       .flags = with_file_flags({test}),
       .run = evaluate},
      {.name = "tune",
       .summary = "Refit the default algorithm to this graph, and keep the result if it is better",
       .examples = {"forage tune shop.db --budget 5m", "forage tune shop.db --reset"}},
  };
}

}  // namespace forage::cli
