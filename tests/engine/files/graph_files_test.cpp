#include <gmock/gmock.h>

#include <cstdlib>
#include <format>

#include "engine/overloaded.hpp"
#include "forage/files.hpp"
#include "tests/support/fixtures.hpp"

namespace forage {
namespace {

using test::must;
using testing::AllOf;
using testing::HasSubstr;

std::string shorthand(const Change& change) {
  return std::visit(
      Overloaded{[](const Add& add) {
                   return std::format("{}>{}={}", add.user, add.item, add.weight) +
                          (add.time ? "@" + std::to_string(add.time->time_since_epoch().count())
                                    : "");
                 },
                 [](const Weigh& weigh) { return std::format("{}={}", weigh.item, *weigh.weight); },
                 [](const Hide& hide) { return "hide " + hide.item; },
                 [](const Befriend& tie) {
                   return std::format("{}~{}={}", tie.user, tie.friend_, tie.weight);
                 },
                 [](const Tag& tag) {
                   std::string text = tag.user ? "user " + *tag.user : "item " + *tag.item;
                   for (const auto& name : tag.tags) text += "#" + name;
                   return text;
                 },
                 [](const auto& other) { return std::string(other.name); }},
      change);
}

/// The changes that a file gives, parted by spaces, or the error.
std::string read_file(const std::filesystem::path& path, const FileOptions& options = {},
                      RowKind as = RowKind::edges) {
  const auto text = attempt([&] {
    RowFile file = must(RowFile::open(path, as, options));
    std::string all;
    for (std::vector<Change> rows; must(file.read(rows));) {
      for (const Change& row : rows) all += (all.empty() ? "" : " ") + shorthand(row);
    }
    const auto skipped = file.summary().skipped;
    return skipped == 0 ? all : all + " skipped " + std::to_string(skipped);
  });
  return text ? *text : test::describe(text.error());
}

std::string read(std::string_view content, const FileOptions& options = {},
                 RowKind as = RowKind::edges) {
  const test::TemporaryDirectory directory;
  return read_file(directory.file("in.csv", content), options, as);
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

TEST(GraphFiles, GiveTheSameRowsHoweverTheyWereSaved) {
  for (const char* content : {
           "user,item,weight\nana,007,4.5\nben,pan,1250\n",
           "\xEF\xBB\xBFuserId,movieId,rating\r\nana,007,4.5\r\nben,pan,1250",
           "USER_ID\tSKU\tQty\rana\t007\t4.5\rben\tpan\t1.25e3\r",
           "Customer ID;StockCode;Quantity\nana;007;4,5\nben;pan;1.250\n",
           "\"user\",\"item\",\"plays\"\n\"ana\",\"007\",\"4.5\"\n\"ben\",\"pan\",\"1,250\"\n",
           "user | item | rating\n ana | 007 | 4.5 \n\n   \nben|pan|1\u00a0250\n||\n",
           "Sales report 2024\n\nExported,today\nuser,item,rating\nana,007,4.5\nben,pan,1250\n",
           "sep=;\nrating;note;item;user;\n4,5;\"a;\nb\";007;ana;\n1250;12\" wide;pan;ben;\n",
           "user,item,weight\nana,007,4.5\nuser,item,weight\nben,pan,1250\n",
           "ana::007::4.5\nben::pan::1250\n",
           "# Likes, by user\n# Two rows\nana  007 4.5\nben pan\t1250\n",
           "\"user\" \"item\" \"weight\"\n\"ana\"  \"007\" 4.5\n\"ben\" \"pan\" 1250\n",
           "user item rating\nana 007 4,5\nben pan 1250\n",
           R"({"user":"ana","item":"007","rating":4.5}

{"rating":"1250","x":[{}],"item":"pan","user":"ben"}
)",
       }) {
    EXPECT_EQ(read(content), "ana>007=4.5 ben>pan=1250") << content;
  }
}

TEST(GraphFiles, KeepIdsAsTyped) {
  EXPECT_EQ(read("user,item\n\"a,\"\"b\"\"\",\" x\ny \"\n1.0,12\" pan\n"),
            "a,\"b\"> x\ny =1 1.0>12\" pan=1");
  EXPECT_EQ(read("user\titem\n1\t\"Weird Al\" Yankovic\n2\tb\n3\t\"c\"\n"),
            "1>\"Weird Al\" Yankovic=1 2>b=1 3>c=1");
  EXPECT_EQ(read("{\"user\":98765432109876543210,\"item\":\" a \"}"), "98765432109876543210> a =1");
  EXPECT_EQ(read("ana,book,1\nben,movie,2\n"), "ana>book=1 ben>movie=2");
}

TEST(GraphFiles, ReadTheUsualSpellingsOfATime) {
  for (const std::string time :
       {"1711890300", "1711890300.5", "1711890300123", "1711890300123456789", "2024-03-31T13:05Z",
        "2024-03-31 18:35:00+05:30", "2024-03-31 08:05:00.123 -0500", "2024/3/31 13:05",
        "31.03.2024 13:05", "3/31/24 1:05 PM", "31-Mar-2024 13:05:00 UTC", "20240331130500",
        "Sun, 31 Mar 2024 13:05:00 GMT", "March 31st, 2024 at 1:05pm"}) {
    EXPECT_EQ(read("user,item,date\na,b,\"" + time + "\"\n"), "a>b=1@1711890300") << time;
  }
  EXPECT_EQ(read("user,item,date\na,b,45382.5\n", {.dates = Dates::spreadsheet}),
            "a>b=1@1711886400");
  EXPECT_EQ(read("user,item,date\na,b,\n"), "a>b=1");
}

TEST(GraphFiles, LetALateRowSettleTheOrderOfDayAndMonth) {
  const std::string rows = "user,item,date\n" + repeated("a,b,2/1/1970\n", 30'000);
  EXPECT_THAT(read(rows + "a,b,13/1/1970\n"), testing::StartsWith("a>b=1@86400 "));
  EXPECT_THAT(read(rows + "a,b,1/13/1970\n"), testing::StartsWith("a>b=1@2678400 "));
  EXPECT_THAT(read(rows), HasSubstr("--dates day-first or --dates month-first"));
  EXPECT_THAT(read(rows, {.dates = Dates::day_first}), testing::StartsWith("a>b=1@86400 "));
}

TEST(GraphFiles, StopAndShowTheFlagWhereTheReadingIsInDoubt) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"user,artistId,trackId\n1,2,3\n", "--columns item=\"artistId\""},
      {"id,product,rating\n1,2,3\n", "--columns user=NAME"},
      {"a,b,c\n1,2,3\n", "--columns user=NAME"},
      {"1,2,3,4,5\n", "--columns user=1,item=2"},
      {"1 2\n3 4 5\n", "--format lists"},
      {"1,2,964982703\n", "--columns time=3"},
      {"user,item,rating\na,b,0\n", "--zero like or --zero dislike"},
      {"user,item,rating\na,b,\"1,250\"\n", "--decimal point or --decimal comma"},
      {"user;item;rating\na;b;1.250\n", "--decimal point or --decimal comma"},
      {"user,item,date\na,b,45382\n", "--dates spreadsheet"},
      {"user,item\na,caf\xE9\n", "--encoding"},
      {std::string("\xFF\xFEu\0s\0", 6), "--encoding utf-16"},
      {"", "in.csv is empty"},
  };
  for (const auto& [content, flag] : cases) {
    EXPECT_THAT(read(content), AllOf(testing::StartsWith("invalid: "), HasSubstr(flag)));
  }
}

TEST(GraphFiles, NameTheLineAndColumnOfABadRowOrSkipIt) {
  const std::string start = "user,item,rating,time\n\"a\nb\",c,1.5,\n";
  for (const auto& [row, place] : std::vector<std::pair<std::string, std::string>>{
           {"a,b,n/a,1", R"(line 4, column 3 "rating": "n/a" is not a number)"},
           {"a,b,NaN,1", "line 4, column 3"},
           {"a,b,,1", "line 4, column 3"},
           {"a,b,\"4,5\",1", "line 4, column 3"},
           {"a,b,1e30,1", "line 4, column 3"},
           {"a,b,1,2024-02-30", "line 4, column 4"},
           {"a," + std::string(5000, 'x') + ",1,1", "line 4, column 2"},
           {"a,b,1,1,1", "line 4: 5 fields"}}) {
    EXPECT_THAT(read(start + row), HasSubstr("in.csv, " + place));
    EXPECT_EQ(read(start + row, {.skip_bad_rows = true}), "a\nb>c=1.5 skipped 1");
  }
  EXPECT_THAT(read(start + "a,\"b,1,1\nc,d,1,1\n", {.skip_bad_rows = true}),
              HasSubstr("line 4: a quote opens here and is not closed"));
  EXPECT_EQ(read("user,item\n,b\na,\nc,d\n"), "c>d=1 skipped 2");
}

TEST(GraphFiles, TakeColumnsAndRowsAsTold) {
  const std::string steam = "7,Dota,purchase,1,0\n7,Dota,play,2.5,0\n8,Rust,gift,3,0\n";
  EXPECT_EQ(read(steam, {.columns = {{"weight", "4"}}, .where = {"3=play", "3=gift"}}),
            "7>Dota=2.5 8>Rust=3");
  EXPECT_EQ(read("A,B,rating,kind\nx,y,5,p\nz,y,5,q\n",
                 {.columns = {{"user", "b"}, {"item", "A"}, {"weight", "none"}},
                  .where = {"kind!=p"},
                  .user_prefix = "u"}),
            "uy>z=1");
  EXPECT_THAT(read("user,item\na,b\n", {.columns = {{"usr", "1"}}}),
              HasSubstr("did you mean user?"));
}

TEST(GraphFiles, TurnLowRatingsIntoDislikes) {
  const std::string ratings = "a,w,0\na,x,2\na,y,4\na,z,-1\n";
  EXPECT_EQ(read(ratings, {.zero = Zero::like}), "a>w=1 a>x=2 a>y=4 a>z=-1");
  EXPECT_EQ(read(ratings, {.zero = Zero::dislike}), "a>w=0 a>x=2 a>y=4 a>z=-1");
  EXPECT_EQ(read(ratings, {.like_from = 3.5}), "a>w=0 a>x=0 a>y=4 a>z=-1");
}

TEST(GraphFiles, NoticeAKeyThatFirstAppearsLate) {
  EXPECT_THAT(read(repeated("{\"user\":1,\"item\":2}\n", 2000) +
                   R"({"user":1,"item":3,"weight":0,"dislike":true,"time":5})"),
              testing::EndsWith("1>2=1 1>3=0@5"));
}

TEST(GraphFiles, ReadListsAndBaskets) {
  EXPECT_EQ(read("0 5 6\n1\n2 7\n", {.format = Format::lists}), "0>5=1 0>6=1 2>7=1");
  EXPECT_EQ(read("whole milk,jam,\n\nrye bread\n", {.format = Format::baskets}),
            "0>whole milk=1 0>jam=1 2>rye bread=1");
  EXPECT_EQ(read("1, 2\n3\n", {.format = Format::baskets, .user_prefix = "s"}, RowKind::user_tags),
            "user s0#1#2 user s1#3");
}

TEST(GraphFiles, ReadWeightsFriendsAndTags) {
  EXPECT_EQ(read("id,weight,hidden\na,0,\nb,,true\nc,2,true\n", {}, RowKind::item_weights),
            "a=0 hide b c=2 hide c");
  EXPECT_THAT(read("a,-1\n", {}, RowKind::item_weights),
              HasSubstr("line 1, column 2: weight must"));
  EXPECT_EQ(read("userID\tfriendID\n1\t2\n", {}, RowKind::friends), "1~2=2");
  EXPECT_EQ(read("movieId,title,genres\n1,\"A, B\",x| y\n", {}, RowKind::item_tags), "item 1#x#y");
  EXPECT_EQ(read(R"({"item":1,"tags":["x|y"]})", {}, RowKind::item_tags), "item 1#x|y");
}

TEST(GraphFiles, DecodeOtherEncodings) {
  EXPECT_EQ(read("a,caf\xE9\n", {.encoding = "latin1"}), "a>café=1");
  EXPECT_EQ(read(std::string("\xFF\xFEx\0,\0y\0", 8), {.encoding = "utf-16"}), "x>y=1");
  EXPECT_THAT(read(std::string("\xFF\xFEx\0,\0y", 7), {.encoding = "utf-16"}),
              HasSubstr("is not utf-16 text"));
}

TEST(GraphFiles, DecompressAndRefuseAFileThatIsCutShort) {
  const test::TemporaryDirectory directory;
  std::string rows;
  for (int i = 0; i < 50'000; ++i) rows += std::format("u{},{}\n", i, i * 7919 % 10'007);
  const auto plain = directory.file("rows", rows);
  for (const auto& [program, name] : {std::pair{"gzip", "rows.gz"}, {"zstd", "rows.zst"}}) {
    const auto packed = directory / name;
    const auto command = std::format("{} -c {} > {}", program, plain.string(), packed.string());
    ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(*-command-processor, *-mt-unsafe)
    const std::string bytes = test::contents(packed);
    EXPECT_TRUE(read_file(directory.file(name, bytes + bytes)) == read(rows + rows));
    EXPECT_THAT(read_file(directory.file(name, bytes.substr(0, bytes.size() - 3))),
                HasSubstr("is cut short"));
  }
}

TEST(GraphFiles, ReadPublicDataAsItIs) {
  REQUIRE_PUBLIC_DATA();
  const auto rows = [](const char* name, RowKind as, std::optional<Format> format = {}) {
    RowFile file = must(RowFile::open(test::public_data(name), as, {.format = format}));
    for (std::vector<Change> changes; must(file.read(changes));) {
    }
    return file.summary().rows;
  };
  EXPECT_EQ(rows("movielens/ratings.csv", RowKind::edges), 100'836);
  EXPECT_EQ(rows("movielens/movies.csv", RowKind::item_tags), 9'742);
  EXPECT_EQ(rows("lastfm/user_artists.dat", RowKind::edges), 92'834);
  EXPECT_EQ(rows("lastfm/user_friends.dat", RowKind::friends), 25'434);
  EXPECT_EQ(rows("gowalla/train.txt.gz", RowKind::edges, Format::lists), 810'128);
  EXPECT_EQ(rows("foodweb/mercure-traits.csv", RowKind::user_tags, Format::baskets), 881);
}

}  // namespace
}  // namespace forage
