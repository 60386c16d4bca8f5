#include <algorithm>
#include <filesystem>

#include "engine/files/lines.hpp"
#include "engine/json/codec.hpp"
#include "engine/validation.hpp"
#include "tools/cli/invocation.hpp"
#include "tools/cli/plot_file.hpp"
#include "tools/cli/verdict_text.hpp"
#include "tools/plot/plots.hpp"

namespace forage::cli {
namespace {

Sheet step_sheet(const Validation& validation) {
  Sheet sheet{.header = {"k"}};
  for (const std::string vote : {"majority", "weighted"}) {
    sheet.header.emplace_back(vote);
    if (validation.balanced) sheet.header.emplace_back(vote + "_low");
    sheet.header.emplace_back(vote + (validation.balanced ? "_high" : "_correct"));
  }
  for (const ValidationStep& step : validation.steps) {
    Row& row = sheet.rows.emplace_back(Row{step.k});
    for (const Accuracy& vote : {step.majority, step.weighted}) {
      row.append_range(validation.balanced ? Row{vote.accuracy, *vote.low, *vote.high}
                                           : Row{vote.accuracy, vote.correct});
    }
  }
  return sheet;
}

/// The columns go by the rows' numbers, since names would not fit across a terminal.
Sheet confusion_sheet(const std::string& vote, const BestStep& best) {
  Sheet sheet{.header = {"", vote + " at its best, k = " + std::to_string(best.k)}};
  for (const ConfusionRow& actual : best.confusion) {
    const std::uint64_t number = sheet.rows.size() + 1;
    sheet.header.emplace_back(number);
    Row& row = sheet.rows.emplace_back(Row{number, actual.label});
    for (const ConfusionRow& other : best.confusion) {
      const auto count = actual.predicted.find(other.label);
      row.emplace_back(count == actual.predicted.end() ? 0 : count->second);
    }
    row.emplace_back(actual.tied);
  }
  sheet.header.emplace_back("tie");
  return sheet;
}

Sheet trial_sheet(const std::vector<Trial>& trials) {
  Sheet sheet{.header = {"id", "label", "round", "k", "majority", "weighted"}};
  for (const auto& [id, label, round, k, majority, weighted] : trials) {
    sheet.rows.push_back(
        {id, label, round.value_or(1), k, verdict_text(majority), verdict_text(weighted)});
  }
  return sheet;
}

void present_validation(Invocation& call, const Validation& validation) {
  Sheet facts{.rows = {{"specimens", validation.specimens}}};
  if (validation.balanced) {
    facts.rows.push_back({"rounds", *validation.balanced});
    facts.rows.push_back({"sample size", *validation.sample_size});
  }
  facts.rows.push_back({"best k, majority", validation.best.majority.k});
  facts.rows.push_back({"best k, weighted", validation.best.weighted.k});
  call.print(facts);
  call.print(step_sheet(validation));

  constexpr std::size_t most_labels = 30;
  if (validation.best.majority.confusion.size() <= most_labels) {
    call.print(confusion_sheet("majority", validation.best.majority));
    call.print(confusion_sheet("weighted", validation.best.weighted));
  } else {
    note("There are too many labels to show their confusions here; --json has them.");
  }
  if (validation.details) call.print(trial_sheet(*validation.details));
}

void validate_collection(Invocation& call) {
  const auto plot = plot_path(call.arguments(), "plot");
  const Answer answer = call.ask(call.request());
  const auto& validation = std::get<Validation>(answer);
  for (const std::string& warning : validation.warnings) note("Warning: " + warning);
  if (plot) save_plot(*plot, plot::accuracy_plot(std::vector<plot::Analysis>{{"", validation}}));

  if (call.wants_json()) {
    call.print(answer);
  } else if (call.wants_csv()) {
    call.print(validation.details ? trial_sheet(*validation.details) : step_sheet(validation));
  } else {
    present_validation(call, validation);
  }
}

Validation read_saved(const std::string& path) {
  files::Lines lines(path);
  std::string text;
  while (const auto line = lines.next()) (text += *line) += '\n';
  auto validation = json::read_validation(text);
  if (!validation) {
    fail(Code::invalid, "{} is not what validate --json prints: {}", lines.name(),
         validation.error().message);
  }
  return *std::move(validation);
}

void overlay(Invocation& call) {
  const auto paths = call.arguments().all("file");
  const auto names = call.arguments().all("name");
  const auto output = plot_path(call.arguments(), "output");
  if (paths.empty()) throw Usage("FILE is missing");
  if (!names.empty() && names.size() != paths.size()) throw Usage("give one --name for each file");

  const auto stem = [](const std::filesystem::path& path) { return path.stem().string(); };
  std::vector<plot::Analysis> analyses;
  for (const std::string& path : paths) {
    const bool stem_tells = std::ranges::count(paths, stem(path), stem) == 1;
    std::string name = stem_tells ? stem(path) : path;
    analyses.emplace_back(names.empty() ? name : names[analyses.size()], read_saved(path));
    if (!is_utf8(analyses.back().name))
      throw Usage(quote(analyses.back().name) + " is not UTF-8; give --name");
  }
  const std::string svg = plot::accuracy_plot(analyses);
  output ? save_plot(*output, svg) : emit(svg);
}

}  // namespace

std::vector<Command> validate_commands() {
  using enum Flag::Takes;
  return {
      {.name = "validate",
       .summary = "Measure how well specimens are identified, at each k",
       .examples = {"forage validate teeth.db --k-max 10 --balanced 100 --plot k.svg"},
       .flags = {{"plot", one, "FILE.svg", "Draw accuracy against k"}},
       .run = validate_collection},
      {.name = "plot",
       .summary = "Draw the saved answers of validate --json in one chart",
       .operands = {"[FILE...]"},
       .examples = {"forage plot shape.json size.json --output both.svg"},
       .flags = {{"output", one, "FILE.svg", "Where the chart goes (default: standard output)"},
                 {"name", each, "TEXT", "What the legend calls each file, in their order"}},
       .run = overlay},
  };
}

}  // namespace forage::cli
