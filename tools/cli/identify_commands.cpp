#include <algorithm>
#include <ranges>

#include "tools/cli/file_flags.hpp"
#include "tools/cli/invocation.hpp"
#include "tools/cli/plot_file.hpp"
#include "tools/cli/unknown_file.hpp"
#include "tools/cli/verdict_text.hpp"
#include "tools/plot/plots.hpp"

namespace forage::cli {
namespace {

/// Each unknown's neighbours, whether the request had one unknown or many.
std::vector<UnknownNeighbors> neighbors_in(const auto& answer) {
  if (!answer.unknowns) return {{.neighbors = answer.neighbors}};
  std::vector<UnknownNeighbors> all;
  for (const auto& unknown : *answer.unknowns) all.emplace_back(unknown.id, unknown.neighbors);
  return all;
}

/// Answers a Classify or a Neighbors, for the file of unknowns if there is one, and draws its plot.
template <class Operation>
AnswerTo<Operation> identify(Invocation& call) {
  auto request = std::get<Operation>(call.request());
  const auto plot = plot_path(call.arguments(), "plot");
  request.layout |= plot.has_value();

  AnswerTo<Operation> answer;
  if (call.arguments().has("unknown")) {
    if (!request.unknowns.empty()) throw Usage("give --unknown or --unknowns, not both");
    read_unknowns(call, request.collection, request.k, [&](std::vector<Unknown> unknowns) {
      request.unknowns = std::move(unknowns);
      auto part = call.ask(request);
      if (answer.unknowns) {
        answer.unknowns->append_range(*part.unknowns | std::views::as_rvalue);
      } else {
        answer = std::move(part);
      }
    });
  } else {
    answer = call.ask(request);
  }

  if (plot) save_plot(*plot, plot::neighbor_plot(answer.layout.value(), neighbors_in(answer)));
  if (!call.arguments().has("layout")) answer.layout.reset();
  return answer;
}

/// The column of shares appears only when the kth place is tied, or for a spreadsheet.
Sheet neighbor_sheet(const Invocation& call, const auto& answer) {
  const auto all = neighbors_in(answer);
  Sheet sheet{.header = {"unknown", "neighbor", "label", "distance", "share"}};
  bool shared = call.wants_csv();
  for (const auto& [id, neighbors] : all) {
    for (const Neighbor& one : neighbors) {
      sheet.rows.push_back({id, one.id, one.label.value_or(""), one.distance, one.share});
      shared |= one.share < 1;
    }
  }
  const auto trim = [&](Row& row) {
    if (!shared) row.pop_back();
    if (!answer.unknowns) row.erase(row.begin());
  };
  trim(sheet.header);
  std::ranges::for_each(sheet.rows, trim);
  return sheet;
}

double support_for(const Verdict& verdict) {
  const auto votes = verdict.votes | std::views::values;
  const double all = std::ranges::fold_left(votes, 0.0, std::plus{});
  return all > 0 ? std::ranges::max(votes) / all : 0;
}

/// A row for each unknown. Support is the leading label's share of the votes.
Sheet verdict_sheet(std::span<const Identification> unknowns) {
  Sheet sheet{.header = {"id", "majority", "majority_support", "weighted", "weighted_support",
                         "nearest", "distance"}};
  for (const auto& [id, majority, weighted, neighbors] : unknowns) {
    sheet.rows.push_back({id, verdict_text(majority), support_for(majority), verdict_text(weighted),
                          support_for(weighted), neighbors.at(0).id, neighbors[0].distance});
  }
  return sheet;
}

Sheet vote_sheet(const Verdict& majority, const Verdict& weighted) {
  std::map<std::string, std::pair<double, double>> votes;
  for (const auto& [label, count] : majority.votes) votes[label].first = count;
  for (const auto& [label, count] : weighted.votes) votes[label].second = count;
  Sheet sheet{.header = {"label", "majority", "weighted"}};
  for (const auto& [label, both] : votes) sheet.rows.push_back({label, both.first, both.second});
  std::ranges::stable_sort(sheet.rows, std::greater{},
                           [](const Row& row) { return std::tie(row[1], row[2]); });
  return sheet;
}

void classify(Invocation& call) {
  const Classification answer = identify<Classify>(call);
  for (const std::string& warning : answer.warnings) note("Warning: " + warning);
  if (call.wants_json()) {
    call.print(Answer(answer));
  } else if (answer.unknowns) {
    call.print(verdict_sheet(*answer.unknowns));
  } else if (call.wants_csv()) {
    const Identification one{call.arguments().one("id").value_or(""), *answer.majority,
                             *answer.weighted, answer.neighbors};
    call.print(verdict_sheet({&one, 1}));
  } else {
    call.print(Sheet{.rows = {{"majority", verdict_text(*answer.majority)},
                              {"weighted", verdict_text(*answer.weighted)}}});
    call.print(vote_sheet(*answer.majority, *answer.weighted));
    call.print(neighbor_sheet(call, answer));
  }
}

void neighbors(Invocation& call) {
  const Neighborhood answer = identify<Neighbors>(call);
  call.wants_json() ? call.print(Answer(answer)) : call.print(neighbor_sheet(call, answer));
}

}  // namespace

std::vector<Command> identify_commands() {
  const auto flags = with_file_flags({
      {"unknown", Flag::Takes::one, "FILE", "Specimens to ask about, measured like the collection"},
      {"plot", Flag::Takes::one, "FILE.svg", "Draw them, joined to their neighbours"},
  });
  return {
      {.name = "classify",
       .summary = "Identify specimens by the labels of their nearest neighbours",
       .examples = {"forage classify teeth.db --id C0044 --k 10 --plot C0044.svg",
                    "forage classify teeth.db --unknown finds.tps --balanced 100 --csv"},
       .flags = flags,
       .run = classify},
      {.name = "neighbors",
       .summary = "List the specimens nearest to one, labelled or not",
       .examples = {"forage neighbors teeth.db --id C0044 --k 5"},
       .flags = flags,
       .run = neighbors},
  };
}

}  // namespace forage::cli
