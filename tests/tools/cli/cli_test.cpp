#include <gmock/gmock.h>

#include <algorithm>
#include <ranges>

#include "tests/support/shell.hpp"

namespace forage {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Cli : public testing::Test, public test::Shell {
 protected:
  void make_shop() const {
    must(R"(printf '%s\n' user,item ana,kettle ben,kettle ben,teapot cat,kettle cat,mug > in.csv
            forage import db in.csv)");
  }

  /// The exit status, then what went to standard error.
  [[nodiscard]] std::string failure(std::string_view script) const {
    const test::Finished finished = run(script);
    return std::to_string(finished.status) + ' ' + finished.err;
  }
};

TEST_F(Cli, ImportsAndSaysWhichColumnBecameWhat) {
  must(R"(printf 'sku,Customer ID\nmug,ana\ncup,\n' > in.csv)");
  EXPECT_EQ(out("forage import db in.csv"),
            "rows     1\nskipped  1\nitem     from sku\nuser     from Customer ID\n");
  EXPECT_THAT(out("forage import db - --json < in.csv"), HasSubstr(R"({"rows":1,"skipped":1,)"));
}

TEST_F(Cli, AnswersAsATableJsonOrCsv) {
  make_shop();
  const std::string ask = "forage recommend db --algorithm popular --top 2";
  EXPECT_EQ(out(ask), "item    score\nkettle      3\nteapot      1\n");
  EXPECT_EQ(out(ask + " --csv"), "item,score\nkettle,3\nteapot,1\n");
  EXPECT_EQ(out(ask + " --json"),
            out(R"(echo '{"op":"recommend","algorithm":"popular","top":2}' | forage batch db)"));
}

TEST_F(Cli, GivesFlagsTheMeaningOfTheirJsonFields) {
  make_shop();
  EXPECT_EQ(
      out("forage recommend db --item mug --weighted-item teapot 2.5 --algorithm=emu --seed 7 "
          "--exclude x,y z --top-users 2 --explain --no-fallback --json"),
      out(R"(echo '{"op":"recommend","items":["mug",{"id":"teapot","weight":2.5}],'\
                '"algorithm":"emu","seed":7,"exclude":["x,y","z"],"top_users":2,"explain":true,'\
                '"fallback":false}' | forage batch db)"));
}

TEST_F(Cli, ExitsWithTwoOnWrongUsageAndSaysWhatWasMeant) {
  for (const auto& [script, message] : std::vector<std::pair<std::string, std::string>>{
           {"recomend db", "did you mean recommend?"},
           {"recommend db --usr ana", "did you mean --user?"},
           {"recommend db --algorithm brid", "did you mean bird?"},
           {"recommend db --top many", "top must be a whole number"},
           {"recommend db --top 1 --top 2", "--top is given twice"},
           {"recommend db --user", "--user"},
           {"recommend db ana", "\"ana\" is one argument too many"},
           {"add db ana", "ITEM is missing"},
           {"forget db", "exactly one of"},
           {"stats db --memory lots", "such as 256M"},
           {"import db in.csv --as item_tags", "did you mean item-tags?"},
           {"drop db --graph default", "--yes"}}) {
    EXPECT_THAT(failure("forage " + script), AllOf(testing::StartsWith("2 "), HasSubstr(message)));
  }
  EXPECT_EQ(out("ls"), "");
}

TEST_F(Cli, CreatesADatabaseOnlyForAWriteThatSucceeds) {
  must(R"(printf 'user,item,rating\na,b,1\nc,d,x\n' > in.csv)");
  EXPECT_THAT(failure("forage import db in.csv"), HasSubstr("1 forage: in.csv, line 3, column 3"));
  EXPECT_THAT(failure("forage import db gone.csv"),
              HasSubstr("1 forage: there is no file gone.csv"));
  for (const char* script :
       {"forage stats db", "forage recommend db --user a", "forage compact db", "forage tune db",
        R"(echo '{"op":"stats"}' | forage batch db)", R"(echo '{"op":"add"}' | forage batch db)"}) {
    EXPECT_EQ(run(script).status, 1) << script;
  }
  EXPECT_THAT(run("forage stats db --json").out, HasSubstr(R"({"error":{"code":"not_found")"));
  EXPECT_EQ(out("ls"), "in.csv\n");
}

TEST_F(Cli, LeavesADatabaseAsItWasAfterABadRow) {
  make_shop();
  const std::string before = out("forage export db");
  EXPECT_EQ(run(R"((seq -f 'u%g,x,1' 9000; echo a,b,c) | forage import db -)").status, 1);
  EXPECT_EQ(out("forage export db"), before);
}

TEST_F(Cli, MakesEveryChange) {
  must(R"(forage add db ana mug 2 --time 100; forage add db ana mug --time 1970-01-02
          forage set db ana cup --weight -1 --time 90000; forage add db ana old --time 5
          forage add db ana pan; forage remove db ana pan; forage expire db --before 50
          forage add db ben mug; forage forget db --user ben
          forage weigh db mug 0.5; forage hide db mug; forage hide db cup; forage unhide db cup
          forage befriend db ana cat 3; forage befriend db ana dev; forage unfriend db ana dev
          forage tag db --item mug a b)");
  EXPECT_EQ(
      out("for as in edges item-weights friends item-tags; do forage export db --as $as; done"),
      R"({"user":"ana","item":"mug","weight":3,"time":86400}
{"user":"ana","item":"cup","weight":-1,"time":90000,"dislike":true}
{"item":"mug","weight":0.5}
{"item":"mug","hidden":true}
{"user":"ana","friend":"cat","weight":3}
{"item":"mug","tags":["a"]}
{"item":"mug","tags":["b"]}
)");
}

TEST_F(Cli, ReadsBackAllThatItExports) {
  must(R"(forage set db ana mug 0 --time 0; forage set db ana cup 0.1234567890123 --time 45000
          echo ben,cup | forage import db -
          forage weigh db mug 0; forage hide db cup; forage befriend db ana ben 0
          forage tag db --item cup 'a|b' ' c'; forage tag db --user ben 007)");
  for (const std::string as : {"edges", "item-weights", "friends", "item-tags", "user-tags"}) {
    const std::string exported = out("forage export db --as " + as + " | tee rows.jsonl");
    EXPECT_NE(exported, "");
    must("forage import copy rows.jsonl --as " + as);
    EXPECT_EQ(out("forage export copy --as " + as), exported);
  }
}

TEST_F(Cli, KeepsOddIdsThroughImportExportBatchAndFlags) {
  struct Id {
    std::string text, csv, json;
  };
  for (const Id& id : std::vector<Id>{
           {"007", "007", R"("007")"},
           {"1e5", "1e5", R"("1e5")"},
           {"18446744073709551616", "18446744073709551616", R"("18446744073709551616")"},
           {R"(a,"b"::c)", R"("a,""b""::c")", R"("a,\"b\"::c")"},
           {"[deleted]", "[deleted]", R"("[deleted]")"},
           {"--top", "--top", R"("--top")"},
           {" a\nb", "\" a\nb\"", R"(" a\nb")"},
           {"茶壶🫖שלום", "茶壶🫖שלום", R"("茶壶🫖שלום")"}}) {
    must("rm -rf db; echo 'user,item\n" + id.csv + ',' + id.csv + "' | forage import db -");
    EXPECT_EQ(out("forage export db"),
              "{\"user\":" + id.json + ",\"item\":" + id.json + ",\"weight\":1}\n");
    must("forage add db --time 1 -- '" + id.text + "' '" + id.text + "'");
    const std::string shown = out("forage show db --json --user='" + id.text + "'");
    EXPECT_THAT(shown, HasSubstr("[{\"id\":" + id.json + ",\"weight\":2,"));
    EXPECT_EQ(out(R"(echo '{"op":"show","user":)" + id.json + "}' | forage batch db"), shown);
    EXPECT_THAT(out("forage recommend db --json --algorithm popular --only='" + id.text + "'"),
                HasSubstr(id.json));
  }
}

TEST_F(Cli, KeepsTextAsTextInSpreadsheetsAndTerminals) {
  must(
      R"(for id in '=1+1' '@a,b' $'\e[2J\xc2\x9b' 茶; do forage add db u "$id" -2 --time 0; done)");
  EXPECT_THAT(out("forage export db --csv"),
              AllOf(HasSubstr("u,'=1+1,-2,"), HasSubstr("u,\"'@a,b\",-2,")));
  EXPECT_THAT(out("forage show db --user u"), AllOf(HasSubstr("\n\\u{1b}[2J\\u{9b}      -2"),
                                                    HasSubstr("\n茶                   -2")));
}

TEST_F(Cli, BatchGoesOnAfterAFailureAndThenExitsWithOne) {
  make_shop();
  const auto finished = run(R"(printf '%s\n' '{"op":"stats"}' '' 'nonsense' \
      '{"op":"add","user":1,"item":2}' '{"op":"add","user":1}' '{"op":"hide","item":2}' \
      '{"op":"stats"}' | forage batch db | cut -c1-19)");
  EXPECT_EQ(finished.status, 1);
  EXPECT_EQ(finished.out, R"({"users":3,"items":
{"error":{"code":"i
{"applied":1}
{"error":{"code":"i
{"applied":1}
{"users":4,"items":
)");
}

TEST_F(Cli, BatchAnswersBeforeItWaitsAndSharesTheDatabaseWhileItOnlyReads) {
  make_shop();
  EXPECT_THAT(out(R"(coproc forage batch db
                     echo '{"op":"stats"}' >&"${COPROC[1]}"
                     read -r -t 60 answer <&"${COPROC[0]}"
                     [[ $answer == '{"users":3,'* ]]
                     forage show db --user ana)"),
              HasSubstr("kettle"));
}

TEST_F(Cli, BatchSendsRequestsToTheNamedGraphUnlessTheyNameTheirOwn) {
  must(R"(printf '%s\n' '{"op":"add","user":1,"item":2}' \
          '{"op":"add","user":3,"item":4,"graph":"default"}' | forage batch db --graph g)");
  EXPECT_THAT(out("forage export db --graph g"),
              AllOf(HasSubstr(R"("1")"), Not(HasSubstr(R"("3")"))));
}

TEST_F(Cli, EvaluatesAgainstTheLikesInAFile) {
  make_shop();
  must(R"(printf '%s\n' ana,teapot,1 ana,toaster,-1 ben,toaster,1 > test.csv)");
  EXPECT_THAT(out("forage evaluate db --test test.csv --json"),
              HasSubstr(R"({"users":2,"recall":0.5,)"));
  EXPECT_EQ(out("forage evaluate db --test test.csv --compare --csv | cut -d, -f1 | xargs"),
            "algorithm spread bird emu weaver tanimoto popular\n");
}

TEST_F(Cli, BacksUpRestoresAndDrops) {
  make_shop();
  const std::string rows = out("forage export db");
  must("forage backup db saved; forage drop db --graph default --yes; forage compact db");
  EXPECT_EQ(run("forage export db").out, "");
  EXPECT_EQ(run("forage restore saved db").status, 1);
  must("forage restore saved new; forage check new");
  EXPECT_EQ(out("forage export new"), rows);
}

TEST_F(Cli, FailsWhenItsOutputCannotBeWritten) {
  make_shop();
  EXPECT_THAT(failure("forage export db > /dev/full"), HasSubstr("1 forage: cannot write"));
}

TEST_F(Cli, HasAnExampleForEachCommandAndALineOnEachFlag) {
  const std::string names =
      out(R"(forage --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p')");
  EXPECT_THAT(names, HasSubstr("recommend\n"));
  for (const auto line : std::views::split(names, '\n')) {
    if (line.empty()) continue;
    const std::string name(std::from_range, line);
    const std::string help = out("forage " + name + " --help");
    EXPECT_THAT(help, testing::ContainsRegex("Examples?:\n[^\n]*forage " + name));
    EXPECT_THAT(help, Not(HasSubstr(" \n"))) << "a flag has no help";
  }
}

}  // namespace
}  // namespace forage
