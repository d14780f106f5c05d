#include <cmath>

#include "io/files_test.hpp"
#include "io/formats/graphs.hpp"

namespace wcoreset::test {
namespace {

using Tsplib = FilesTest;

constexpr const char* triangle =
    "NAME : t\nTYPE : TSP\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : EUC_2D\n"
    "NODE_COORD_SECTION\n1 0 0\n2 1116.3 0\n3 0 4\nEOF\n";

std::string explicit_file(const std::string& format, const std::string& weights) {
  return "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: " + format +
         "\nEDGE_WEIGHT_SECTION\n" + weights + "\n";
}

TEST_F(Tsplib, QuirksThatBrokeOtherReadersChangeNothing) {
  const PointSet expected({0, 0, 1116.3, 0, 0, 4}, 2);
  const std::vector<std::array<const char*, 3>> quirks{
      {"qiskit-optimization 408: untrimmed values", "EUC_2D", " EUC_2D \t"},
      {"tsplib95 27: no line end after EOF", "EOF\n", "EOF"},
      {"VRPLIB 132: a colon after a section", "_SECTION", "_SECTION:"},
      {"jgrapht 1060: runs of spaces", " ", "    "},
      {"jgrapht 1062: a remark after the type", ": TSP", ": TSP (M.~Hofmeister)"},
      {"TravelingSalesmanExact 25: tabs", " ", "\t"},
      {"TravelingSalesmanExact 25: leading zeros and exponents", "2 1116.3", "0002 1.11630e+03"},
      {"RouteOpt 19: an optional header", "NODE_COORD_S",
       "NODE_COORD_TYPE : TWOD_COORDS\nNODE_COORD_S"},
      {"no EOF", "EOF\n", ""},
      {"CRLF and blank lines", "\n", "\r\n\r\n"},
      {"a BOM", "NAME", "\xEF\xBB\xBFNAME"},
      {"lower case without a colon", "DIMENSION :", "dimension"},
      {"another section first", "NODE_COORD_S", "DISPLAY_DATA_SECTION\n1 2 2\nNODE_COORD_S"},
      {"rows out of order", "1 0 0\n2 1116.3 0", "2 1116.3 0\n1 0 0"},
      {"ids from 0", "1 0 0\n2 1116.3 0\n3", "0 0 0\n1 1116.3 0\n2"},
      {"tsplib95 11: ATT is Euclidean but for its unit", "EUC_2D", "ATT"}};
  for (const auto& [quirk, from, to] : quirks) {
    EXPECT_EQ(points(replaced(triangle, from, to)), expected) << quirk;
  }
}

// TSP (R) 21: coordinates were rewritten with one digit. tsplib95 27: its own output did not load.
TEST_F(Tsplib, MovingKeepsAllDigitsAndEverythingElse) {
  const Dataset data = read({put("t.tsp", replaced(triangle, "1116.3", "1116.3000000000002"))});
  const Record moved = turned(folder / "t.tsp");
  EXPECT_EQ(moved.bytes, replaced(triangle, "1 0 0\n2 1116.3 0\n3 0 4",
                                  "1 0.5 0\n2 0.5 1116.3000000000002\n3 -3.5 0"));
  EXPECT_EQ(io::read_instance_file(write(data, {moved}) / "t.tsp"), moved.bytes);
  for (const char* type : {"GEO", "MAN_2D", "MAX_2D"}) {
    expect_failure([&] { return turned(put("t.tsp", replaced(triangle, "EUC_2D", type))); },
                   "cannot be turned");
  }
  expect_failure([&] { return turned(put("t.tsp", explicit_file("UPPER_ROW", "1 1 1 1 1 1"))); },
                 "EXPLICIT");
}

// TSP (R) 7: a triangle was filled in the wrong order. VRPLIB 118: headers after the matrix.
TEST_F(Tsplib, AllMatrixOrdersAgree) {
  // Points at 0, 1, 3 and 7 on a line.
  const PointSet line = points(explicit_file("FULL_MATRIX", "0 1 3 7 1 0 2\n6 3 2 0 4 7 6 4 0"));
  EXPECT_NEAR(line.spread(), PointSet({0, 1, 3, 7}, 1).spread(), 1e-9);
  for (const auto& [rows, columns, weights] :
       {std::array{"UPPER_ROW", "LOWER_COL", "1 3 7 2 6 4"},
        {"LOWER_ROW", "UPPER_COL", "1 3 2 7 6 4"},
        {"UPPER_DIAG_ROW", "LOWER_DIAG_COL", "0 1 3 7 0 2 6 0 4 0"},
        {"LOWER_DIAG_ROW", "UPPER_DIAG_COL", "0 1 0 3 2 0 7 6 4 0"}}) {
    EXPECT_EQ(points(explicit_file(rows, weights)), line) << rows;
    EXPECT_EQ(points(explicit_file(columns, weights)), line) << columns;
  }
  EXPECT_EQ(points("EDGE_WEIGHT_SECTION\n1 3 7 2 6 4\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: "
                   "EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\n"),
            line);
}

// jgrapht 1064: degrees were rounded. tsplib95 11: GEO was taken as planar.
TEST_F(Tsplib, GeoIsDegreesAndMinutesOnTheGlobe) {
  const PointSet globe = points(
      "DIMENSION: 2\nEDGE_WEIGHT_TYPE: GEO\nNODE_COORD_SECTION\n1 -0.54 179.30\n2 -0.54 -179.30\n");
  ASSERT_EQ(globe.dimension(), 3);
  const double kilometres_a_degree = 111.324;
  EXPECT_NEAR(2 * globe.spread(), kilometres_a_degree, 0.05);
  EXPECT_NEAR(globe.point(0)[2], -0.9 * kilometres_a_degree, 0.05);
}

// HGS-CVRP 42: the depot is node 3, and no -1 follows.
TEST_F(Tsplib, AnyNodeMayBeTheDepot) {
  const std::string file = replaced(
      triangle, "EOF\n", "CAPACITY : 8\nDEMAND_SECTION\n1 3\n2 9\n3 0\nDEPOT_SECTION\n3\n");
  EXPECT_EQ(points(file), PointSet({0, 0, 1116.3, 0, 0, 4}, 2, {0.5, 1.5, 1.5}));
}

TEST_F(Tsplib, FaultsNameTheirLineAndCause) {
  const auto with = [](const char* from, const char* to) { return replaced(triangle, from, to); };
  expect_refusals(
      "t.tsp",
      {{with(": TSP", ": ATSP"), "t.tsp:2: the TYPE 'ATSP' has asymmetric"},
       {with(": TSP", ": TOUR"), "t.tsp:2: this is a tour"},
       {with(": TSP", ": CVRP"), "lacks DEMAND_SECTION"},
       {with(": 3", ": 4000000000"), "t.tsp:3: the DIMENSION must be"},
       {with(": 3", ": 1000000"), "t.tsp:8: the section is cut off"},
       {with(": 3", ": 2"), "t.tsp:8: there are more rows"},
       {with("EUC_2D", "XRAY1"), "t.tsp:4: the EDGE_WEIGHT_TYPE 'XRAY1'"},
       {with("3 0 4", "2 0 4"), "t.tsp:8: node 2 appears twice"},
       {with("3 0 4", "3 0"), "t.tsp:8: the row has 1 values"},
       {with("3 0 4", "3 0 nan"), "t.tsp:8: 'nan' is not a finite number"},
       {with("1116.3", "1116,3"), "t.tsp:7: the numbers seem to have decimal commas"},
       {with("NODE_COORD_S", "The depot is first.\nNODE_COORD_S"),
        "t.tsp:5: expected 'KEY : value'"},
       {repeated(triangle, 2), "t.tsp:10: another instance follows"},
       {explicit_file("LOWER_DIAG_ROW", "1 3 2 7 6 4"), "t.tsp:5: the matrix has 6 numbers"},
       {explicit_file("FULL_MATRIX", "0 9 3 7 1 0 2 6 3 2 0 4 7 6 4 0"), "asymmetric"},
       {replaced(explicit_file("UPPER_ROW", "1"), ": 4", ": 900000"), "4096 nodes at most"}});
}

using Graphs = FilesTest;

// discrete-optimization 361: a phantom node 0, lost isolated nodes, comments.
TEST_F(Graphs, TextFormatsAgreeAndKeepIsolatedNodes) {
  const PointSet expected = points("c first\np edge 4 2\nc between\ne 1 2\ne 1 4\n");
  EXPECT_EQ(expected.size(), 4);
  EXPECT_EQ(points("p col 4 5\r\ne 1 2\r\ne 2 1\r\ne 3 3\r\n\r\nE\t1 4\r\ne 4 1"), expected);
  for (const char* metis :
       {"4 2\n2 4\n1\n\n1\n\n\n", "% c\n4 2 011 2\n5 3 2 1 4 1\n% c\n5 3 1 1\n5 3\n5 3 1 1\n",
        "4 2 0\n2 3\n1\n1"}) {
    EXPECT_EQ(points(metis, "in.graph"), expected) << metis;
  }
  EXPECT_EQ(points("p edge 2 1\nn 2 3\ne 1 2\n"), points("2 1 10\n3 2\n1 1\n", "in.graph"));
  EXPECT_NE(points("p edge 2 1\nn 2 3\ne 1 2\n"), points("p edge 2 1\ne 1 2\n"));
}

// minisat 34: SATLIB's trailer is neither an error nor an empty clause.
TEST(Cnf, ClausesBecomeCliquesAndContradictionsEdges) {
  for (const char* text :
       {"c x\np cnf  3 2 \n 1 -2 3 0\n-1 2 0\n%\n0\n\n", "p cnf 3 2\n1 -2\n3 0 -1 2"}) {
    const Graph graph = io::read_cnf(text);
    EXPECT_EQ(graph.node_count, 5);
    EXPECT_EQ(graph.edge_ends, (std::vector<std::uint32_t>{0, 1, 0, 2, 1, 2, 3, 4, 1, 4, 3, 0}));
  }
}

TEST_F(Graphs, FaultsAndHostileHeadersNameTheirLineAndCause) {
  expect_refusals(
      "g", {{"p edge 4000000000 1\n", "g:1: the number of nodes must be"},
            {"p edge 3 4000000000\n", "g:1: the number of edges must be"},
            {"p edge 3 1\ne 0 1\n", "g:2: a node must be a whole number from 1 to 3"},
            {"p edge 3 3\ne 1 2\n", "g:2: the file is cut off"},
            {"p cnf 3 4000000000\n", "g:1: the number of clauses must be"},
            {"p cnf 3 2\n1 2 0\n", "g:2: the file is cut off"},
            {"p cnf 3 1\n1 4 0\n", "g:2: a literal must be"},
            {"p cnf 1 1\n" + repeated("1 ", 900'000), "more than 8388608 edges"},
            {"p cnf 1 200000\n" + repeated("1 0 -1 0\n", 100'000), "more than 8388608 edges"}});
  expect_refusals("g.graph", {{"4000000000 1\n", "g.graph:1: the number of nodes must be"},
                              {"3 2\n2\n1 3\n", "g.graph:3: the file is cut off"},
                              {"2 1\n2\n\n1\n", "g.graph:4: there are more lines"},
                              {"3 1\n2\n\n1\n", "only one of their ends"},
                              {"2 1 2\n", "g.graph:1: the format code 2"}});
  expect_refusal({put_gzip("bomb.tsp.gz", triangle + std::string(1U << 24U, '\n'), 600)},
                 "expands more than 250");
}

using Folders = FilesTest;

std::vector<std::string> names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

TEST_F(Folders, AreSortedAndTheirSideFilesTravel) {
  for (const char* name : {"test/g10.col", "test/g2.col", "test/g1.col", "test/deeper/g0.col"})
    put(name, "p edge 2 1\ne 1 2\n");
  put_gzip("test/g3.cnf.gz", "p cnf 1 1\n1 0\n");
  for (const char* name : {"test/README.md", "test/.hidden", "test/g10.result",
                           "test_annotations/g2_unweighted.result",
                           "train_annotations/g1_unweighted.result", "elsewhere/g3.result"}) {
    put(name, name);
  }
  options.labels = folder / "elsewhere";
  const Dataset data = read({folder / "test/"}, 3);
  ASSERT_EQ(data.sources.size(), 1);
  ASSERT_EQ(data.records.size(), 4);
  EXPECT_EQ(data.records[1].name, "g10.col");
  EXPECT_EQ(names_in(write(data, data.records)),
            (std::vector<std::string>{"g1.col", "g10.col", "g10.result", "g2.col",
                                      "g2_unweighted.result", "g3.cnf", "g3.result"}));
  options.format = "cnf";
  EXPECT_EQ(read({folder / "test"}).records.size(), 1);
}

TEST_F(Folders, EqualNamesNeitherCollideNorSwapLabels) {
  const Paths inputs{put("b/t.tsp", triangle), put("b/t.sol", "b"),        put("a/t.vrp", triangle),
                     put("a/t.sol", "a"),      put("a/2_t.tsp", triangle), folder / "b/t.tsp"};
  const Dataset data = read(inputs);
  const auto output = write(data, data.records);
  EXPECT_EQ(names_in(output), (std::vector<std::string>{"2_t.sol", "2_t.tsp", "2_t.vrp", "3_t.sol",
                                                        "3_t.tsp", "t.sol", "t.tsp"}));
  EXPECT_EQ(io::read_instance_file(output / "t.sol"), "b");
  EXPECT_EQ(io::read_instance_file(output / "2_t.sol"), "a");
  for (const char* name : {"../t.tsp", "/t.tsp", "..", ""}) {
    expect_failure([&] { data.format().writer(output)->write({0, name, {}, triangle}); },
                   "cannot be the name");
  }
}

TEST_F(Folders, NothingUnreadIsPassedOver) {
  put("in/a.tsp", triangle);
  put("in/b.tsp", "");
  expect_refusal({folder / "in"}, "b.tsp: the file is empty");
  put("in/b.tsp", triangle);
  put("in/c.col", "p edge 1 0\n");
  expect_refusal({folder / "in"}, "one output cannot hold both");
  expect_refusal({folder}, "holds no instance files");
  expect_refusal({put("a.result", "0\n1\n")}, "a.result: this is a solution or label");
}

}  // namespace
}  // namespace wcoreset::test
