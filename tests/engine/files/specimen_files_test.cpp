#include <gmock/gmock.h>

#include <sstream>

#include "forage/files.hpp"
#include "tests/support/fixtures.hpp"

namespace forage::test {
namespace {

using testing::HasSubstr;
using enum RowKind;

void print(std::ostream& out, const Put& put) {
  out << put.id << '(' << put.label.value_or("") << ')';
  for (const double value : put.vector) out << ' ' << value;
  for (const auto& landmark : put.landmarks) {
    for (const char* before = " "; const double value : landmark)
      out << std::exchange(before, ",") << value;
  }
  for (const auto& [id, distance] : put.distances) out << ' ' << id << ':' << distance;
  out << ';';
}

/// The file's specimens as "id(label) values;", or the error that it gives.
std::string read(RowKind as, std::string_view content, const FileOptions& options = {}) {
  const TemporaryDirectory directory;
  const auto text = attempt([&] {
    RowFile file = must(RowFile::open(directory.file("specimens.txt", content), as, options));
    std::ostringstream out;
    for (std::vector<Change> rows; must(file.read(rows));) {
      for (const Change& row : rows) print(out, std::get<Put>(row));
    }
    return out.str();
  });
  return text ? *text : describe(text.error());
}

TEST(VectorFiles, ReadAlikeHoweverTheyWereSaved) {
  for (const char* content : {
           "id,species,w,h\na,cat,1.5,2\nb,dog,3,4\n",
           "w;h;Class;Specimen\r\n1,5;2;cat;a\r\n3;4;dog;b\r\n",
           "\"\",\"group\",\"w\",\"h\"\n\"a\",\"cat\",1.5,2\n\"b\",\"dog\",3,4\n",
           "\"\",\"id\",\"group\",\"w\",\"h\"\n\"1\",\"a\",\"cat\",1.5,2\n\"2\",\"b\",\"dog\",3,"
           "4\n",
           ",0,1,label\na,1.5,2,cat\nb,3,4,dog\n",
           "Measurements\n\ncatalogue,label,w,h\na,cat,1.5,2\nb,dog,3,4\n",
           "a cat 1.5 2\nb dog 3 4\n",
           R"({"id":"a","label":"cat","vector":[1.5,2]})"
           "\n"
           R"({"id":"b","label":"dog","vector":[3,4]})",
           R"({"id":"a","label":"cat","w":1.5,"h":2})"
           "\n"
           R"({"h":4,"id":"b","label":"dog","w":3})",
       }) {
    EXPECT_EQ(read(vectors, content), "a(cat) 1.5 2;b(dog) 3 4;") << content;
  }
  EXPECT_EQ(read(vectors, "id,0,1\n7,1.5,2\n"), "7() 1.5 2;");
}

TEST(VectorFiles, NeverTakeAMeasurementForTheId) {
  const char* iris = "length,width,species\n5.1,3.5,setosa\n4.9,3,setosa\n";
  EXPECT_THAT(read(vectors, iris), HasSubstr("id=none"));
  EXPECT_THAT(read(vectors, "5.1,3.5\n4.9,3\n"), HasSubstr("id=none"));
  EXPECT_EQ(read(vectors, iris, {.columns = {{"id", "none"}}}),
            "1(setosa) 5.1 3.5;2(setosa) 4.9 3;");
}

TEST(VectorFiles, TakeARangeOfColumns) {
  const char* content = "id,site,a,b,note\nx,cave,1,2,worn\n";
  EXPECT_THAT(read(vectors, content), HasSubstr("line 2, column 2"));
  EXPECT_EQ(read(vectors, content, {.columns = {{"first_value", "a"}, {"last_value", "b"}}}),
            "x() 1 2;");
}

TEST(VectorFiles, NameTheCellThatIsWrong) {
  EXPECT_THAT(read(vectors, "id,a,b\nx,1,2\ny,NA,3\n"), HasSubstr("line 3, column 2"));
  EXPECT_THAT(read(vectors, "id,a,b\nx,1,2\ny,3,\n"), HasSubstr("a number is missing"));
  EXPECT_THAT(read(vectors, "id,a,b\nx,1,2\nx,3,4\n"), HasSubstr("\"x\" is repeated"));
  EXPECT_EQ(read(vectors, "id,a\nx,1\ny,?\nz,3\n", {.skip_bad_rows = true}), "x() 1;z() 3;");
}

TEST(LandmarkTables, FindTheAxesByName) {
  EXPECT_EQ(read(landmarks, "id,x1,y1,x2,y2,x3,y3\na,1,2,3,4,5,6\n"), "a() 1,2 3,4 5,6;");
  EXPECT_EQ(read(landmarks, "id,X.1,X.2,X.3,Y.1,Y.2,Y.3\na,1,3,5,2,4,6\n"), "a() 1,2 3,4 5,6;");
  EXPECT_EQ(read(landmarks, "id,apex_x,apex_y,apex_z,base_x,base_y,base_z\na,1,2,3,4,5,6\n"),
            "a() 1,2,3 4,5,6;");
  EXPECT_EQ(read(landmarks, "a,1,2,3,4\n"), "a() 1,2 3,4;");
}

TEST(LandmarkTables, StopWhereTheAxesAreInDoubt) {
  EXPECT_THAT(read(landmarks, "a,1,2,3,4,5,6\n"), HasSubstr("2D or 3D"));
  EXPECT_THAT(read(landmarks, "id,x1,y1,x2\na,1,2,3\n"), HasSubstr("\"x2\" is not part"));
  EXPECT_THAT(read(landmarks, "id,size,x1,y1,x2,y2\na,9,1,2,3,4\n"),
              HasSubstr("\"size\" is not part"));
  EXPECT_THAT(read(landmarks, "id,x1,y1,x2,y2\na,1,2,9999,9999\n"), HasSubstr("landmark 2"));
}

TEST(TpsFiles, ReadAsTpsDigWritesThem) {
  const char* content =
      "LM=2\r\n10,00000 20,00000\r\n30,00000 40,00000\r\n"
      "CURVES=2\r\nPOINTS=1\r\n50,0 60,0\r\nPOINTS=1\r\n70,0 80,0\r\n"
      "OUTLINES=1\r\nPOINTS=2\r\n1 1\r\n2 2\r\n"
      "IMAGE=C:\\teeth\\C0044.JPG\r\nID=0\r\nSCALE=0,5\r\nCOMMENT=d\xE9j\xE0 vu\r\n\r\n";
  EXPECT_EQ(read(landmarks, content), "0() 5,10 15,20 25,30 35,40;");
  EXPECT_THAT(read(landmarks, content, {.id_from = IdFrom::image}), HasSubstr("C0044() 5,10"));
  EXPECT_EQ(read(landmarks, "\nlm3 = 2\n1 2 3\n4\t5\t6\nid = R 1\n"), "R 1() 1,2,3 4,5,6;");
  EXPECT_EQ(read(landmarks, "LM=2\n-1 -1\n1 1\nID=a\n"), "a() -1,-1 1,1;");
}

TEST(TpsFiles, StopAtWhatWouldDistortAShape) {
  const std::string first = "LM=2\n10 20\n30 40\nID=a\n";
  for (const auto& [second, message] : std::vector<std::pair<std::string, std::string>>{
           {"LM=2\n-1.0 -1.0\n30 40\nID=b\n", "line 5: landmark 1 of \"b\" is marked as missing"},
           {"LM=2\n1 2\nNA NA\nID=b\n", "line 7: \"NA\" is not a number"},
           {"LM=2\n1 2\n3 4\nID=b\nSCALE=2\n", "give one to all or to none"},
           {"LM=2\n1 2\n3 4\nID=a\n", "\"a\" is repeated"},
           {"LM=3\n1 2\n3 4\n5 6\nID=b\n", "3 landmarks in 2D, but those before it have 2"},
           {"LM=2\n1 2\nID=b\n", "line 7: 2 landmarks in 2D need 4 coordinates"},
           {"LM=2\n1 2 3\n4 5 6\nID=b\n", "but there are more"},
           {"LM=2\n1 2\n3 4\n", "--id-from image"},
           {"LM=2\n1 2\n1 2\nID=b\n", "no shape"},
       }) {
    EXPECT_THAT(read(landmarks, first + second), HasSubstr(message));
    EXPECT_EQ(read(landmarks, first + second + "LM=2\n5 6\n7 8\nID=c\n", {.skip_bad_rows = true}),
              "a() 10,20 30,40;c() 5,6 7,8;");
  }
  EXPECT_THAT(read(vectors, first), HasSubstr("--as landmarks"));
}

TEST(DistanceTables, HaveIdsAlongBothSides) {
  EXPECT_EQ(read(distances, "\"\",\"b\",\"a\"\n\"a\",2.5,0\n\"b\",0,2.5\n"),
            "a() a:0 b:2.5;b() a:2.5 b:0;");
  EXPECT_EQ(read(distances, "id;1;2\n1;0;2,5\n2;2,5;0\n"), "1() 1:0 2:2.5;2() 1:2.5 2:0;");
  EXPECT_EQ(read(distances, R"({"id":"u","distances":{"a":1}})"), "u() a:1;");
}

TEST(DistanceTables, NameTheCellThatIsWrong) {
  EXPECT_THAT(read(distances, ",a,b\na,0,-1\nb,-1,0\n"),
              HasSubstr("column 3 \"b\": a distance cannot be negative"));
  EXPECT_THAT(read(distances, ",a,b\na,0,NA\nb,1,0\n"), HasSubstr("line 2, column 3"));
  EXPECT_THAT(read(distances, ",a,a\na,0,1\nb,1,0\n"), HasSubstr("\"a\" is repeated"));
}

TEST(LabelFiles, FindTheLabelOrAskForIt) {
  EXPECT_EQ(read(labels, "ID,Regions\na,South\nb,\na,South\n"), "a(South);");
  EXPECT_EQ(read(labels, "ID,Genus,Species\na,Rattus,rattus\n"), "a(rattus);");
  EXPECT_EQ(read(labels, "a,South\nb,North\n"), "a(South);b(North);");
  EXPECT_THAT(read(labels, "ID,Site,Sex\na,cave,f\n"), HasSubstr("--columns label=NAME"));
  EXPECT_THAT(read(labels, "id,label\na,x\na,y\n"), HasSubstr("was labelled \"x\" before"));
}

TEST(LabelFiles, AskWhatNaMeans) {
  const char* content = "id,label\na,EU\nb,NA\n";
  EXPECT_THAT(read(labels, content), HasSubstr("--na missing"));
  EXPECT_EQ(read(labels, content, {.na = Na::missing}), "a(EU);");
  EXPECT_EQ(read(labels, content, {.na = Na::label}), "a(EU);b(NA);");
}

}  // namespace
}  // namespace forage::test
