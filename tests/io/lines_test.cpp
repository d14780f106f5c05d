#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/files.hpp"
#include "io/files_test.hpp"
#include "io/random_instances.hpp"
#include "wcoreset/io/generate.hpp"
#include "wcoreset/io/line_stream.hpp"

namespace wcoreset::test {
namespace {

using namespace std::chrono_literals;
using Lines = FilesTest;

constexpr const char* benchmark_line =
    "['name', 'A', 'depot', 0, 0, 'customer', 1, 2, 3, 4, 'demand', 0, 3, 9, 'capacity', 8, "
    "'cost', 4, 'end']";

TEST_F(Lines, EveryRangeOfAPlainOrPackedFileGivesTheSameRecords) {
  std::string text = "\xEF\xBB\xBFTraining set v1.2, 2024-01-31 12:30\n\n";
  for (int i = 0; i < 300; ++i) {
    text += repeated(std::to_string(i) + " 0.25 ", i == 100 ? 30'000 : 1 + i % 7) +
            (i % 9 == 0 ? "\r\n\n" : "\n");
  }
  const Dataset whole = read({put("in.txt", text)});
  ASSERT_EQ(whole.points.size(), 300);
  for (const std::uint64_t ranges : {2, 7, 500}) {
    EXPECT_TRUE(read({folder / "in.txt"}, ranges).points == whole.points);
    EXPECT_TRUE(read({put_gzip("in.txt.gz", text)}, ranges).points == whole.points);
  }
  const Dataset packed = read({folder / "in.txt.gz"});
  std::string again;
  const Record& wanted = whole.records[5];
  packed.sources[0]->scan(wanted.position, wanted.position + 1,
                          [&](Record&& r) { again += r.bytes; });
  EXPECT_EQ(again, wanted.bytes);
  EXPECT_EQ(packed.format().extension(), ".txt");
}

TEST_F(Lines, SpellingsOfOneTspLineAgree) {
  const PointSet expected({0, 1.5, 1.2e-5, 3, -4, 5}, 2);
  for (const char* line :
       {"0 1.5 1.2e-05 3 -4 5 output 1 3 2 1 \n", "0 1.5 1.2e-05 3 -4 5 output 1 3 2 1 1\r\n",
        "0 1.5 1.2e-05 3 -4 5 OUTPUT 0 2 1", "# x y\n\n 0\t+1.5  1.2E-5 3. -4 5\n\n",
        "x1,y1,x2,y2,x3,y3\n0,1.5,1.2e-05,3,-4,5\n", "\"0\";\"1.5\";1.2e-05;3;-4;5;\n",
        "['a 3', '12', '0', '1.5', '1.2e-05', '3', '-4', '5']\n"}) {
    EXPECT_EQ(points(line), expected) << line;
  }
  EXPECT_EQ(points("0 1 2 3 4 5 output 2 1 2\n").dimension(), 3);
  options.dimension = 3;
  EXPECT_EQ(points("0 1 2 3 4 5\n").size(), 2);
}

TEST_F(Lines, AreCopiedByteForByteAndMovedTokenByToken) {
  const Dataset data = read({put("in.txt", "1.50  2 3 4 output 1 2 1 \r\n5 6 7 8 output 2 1 2")});
  EXPECT_EQ(io::read_instance_file(write(data, data.records)),
            "1.50  2 3 4 output 1 2 1 \r\n5 6 7 8 output 2 1 2\n");
  EXPECT_EQ(turned(folder / "in.txt").bytes, "-1.5  1.5 -3.5 3 output 1 2 1 \r\n");
  EXPECT_EQ(turned(put("in", "depot,1,2,customer,3,4,capacity,9.0,demand,5\n")).bytes,
            "depot,-1.5,1,customer,-3.5,3,capacity,9.0,demand,5\n");
  const Record named = turned(put("in", "['a2', '7', '0.30000000000000004', '2']\n"));
  EXPECT_EQ(named.bytes, "['a2', '7', '-1.5', '0.30000000000000004']\n");
  EXPECT_EQ(named.name, "a2");
  expect_failure([&] { return turned(put("in", "0 1 label 1 0\n")); }, "no coordinates");
  expect_failure([&] { return turned(put("in", "0 1 2 output 1 1\n")); }, "in 2 dimensions");
}

TEST_F(Lines, EveryCutOfALabelledLineIsRefused) {
  for (const std::string line :
       {"0 0 1 0 1 1 2 2 3 3 4 4 output 1 2 3 4 5 6 1",
        "depot,0,0,customer,1,2,3,4,capacity,9.0,demand,1,2,cost,5.5,node_flag,1,2,1,0",
        "depots 0 0 points 1 2 3 4 demands 1.0 2.0 capacity 9.0 output 0 1 0 2", benchmark_line,
        "0 1 1 2 weights 1 2 3 label 1 0 1"}) {
    const std::string first = line + '\n';
    EXPECT_EQ(read({put("in", first + line)}).points.size(), 2);
    for (std::size_t length = 3; length < line.size(); ++length) {
      expect_refusal({put("in", first + line.substr(0, length))}, "in:2: ");
    }
  }
}

TEST_F(Lines, FaultsNameTheirLineAndCause) {
  expect_refusals("in", {{"", "in: the file is empty"},
                         {"\n\nnothing here\n", "holds no instance"},
                         {"0 1 2 3\n\n0 nan 2 3\n", "in:3: 'nan' is not a finite number"},
                         {"0 1 2 3\n0 1e999 2 3\n", "in:2: '1e999' is not"},
                         {"0 1 2 3\n0 1 2x 3\n",
                          "in:2: expected a number or the end of the line, but found '2x'"},
                         {"0 1 2 3\nSecond part\n0 1 2 3\n", "in:2: "},
                         {"0 1 2 3\n4 5 6 7\n8 9", "in:3: the last line is cut off"},
                         {"0.5\u00a01.5\u00a02\u00a03\n0 1 2 3\n", "in:1: '0.5\\xc2\\xa01.5"},
                         {"0.5,,1,2,,3\n", "in:1: a cell between the coordinates is empty"},
                         {"depots 0 0 capacity 1\rdepots 0 0 capacity 1\r", "carriage return"},
                         {"0 1 2\n", "in:1: 3 numbers do not make points"},
                         {"0,5 1,5 2,5 3,5\n", "in:1: the numbers seem to have decimal commas"},
                         {"0 1 2 3\r4 5 6 7\r", "carriage return"},
                         {std::string("0\0 \0"
                                      "1\0\n\0",
                                      8),
                          "UTF-16"},
                         {"0 1 2 3\n0 1 2 3 output 1 2 1\n", "in:2: this line has 'output'"},
                         {repeated("1  ", 16) + "output 1 2 3 4 1\n", "ATSP"},
                         {"depot,0,0,customer,1,2,capacity,0,demand,1\n", "the capacity is 0"},
                         {"depot,0,0,customer,1,2,capacity,5,demand,-1\n", "a demand is -1"},
                         {"0 4000000000 label 1\n", "whole number from 0 to 1000000"}});
  expect_refusal({folder / "absent"}, "absent: cannot be opened");
  expect_refusal({put("a", "0 1 output 1 1\n"), put("b", "0 1\n")}, "one output cannot hold both");
  options.format = "xml";
  expect_refusal({folder / "a"}, "is not one of cnf, csv,");
}

TEST_F(Lines, BombsAndDamagedGzipAreRefused) {
  expect_refusal({put_gzip("bomb.gz", std::string(1U << 24U, ' '), 600)},
                 "expands more than 250 times");
  const auto cut = put_gzip("cut.gz", repeated("0 1 2 3\n", 1000));
  std::filesystem::resize_file(cut, std::filesystem::file_size(cut) - 9);
  expect_refusal({cut}, "cut.gz: the gzip data is cut off");
  expect_refusal({put("long", "0 1\n" + std::string(129U << 20U, '1'))},
                 "long:2: the instance is longer");
}

TEST_F(Lines, DepotAndDemandsAreMasses) {
  // Two customers and 1.5 loads: the depot has 1.5 of 3.5 stops, the others 0.5 and 1.5.
  const PointSet expected({0, 0, 1, 2, 3, 4}, 2, {1.5, 0.5, 1.5});
  for (const char* line :
       {"depot,0,0,customer,1,2,3,4,capacity,8.0,demand,3,9",
        "depot,0,0,customer,1,2,3,4,capacity,8.0,demand,0,3,9,cost,7.5,node_flag,2,1,1,1",
        "depots 0 0 points 1 2 3 4 demands 3.0 9.0 capacity 8.0 output 0 1 0 2 0", benchmark_line,
        "instance,x,y,demand,capacity\na,0,0,0,8\na,1,2,3,8\na,3,4,9,\n"}) {
    EXPECT_EQ(points(line), expected) << line;
  }
  EXPECT_NE(points("depot,0,0,customer,1,2,3,4,capacity,9,demand,3,9"), expected);
}

TEST_F(Lines, MisLabelsCountIsolatedNodes) {
  const PointSet expected = points("p edge 4 2\ne 1 2\ne 2 3\n");
  EXPECT_EQ(points("0 1 1 0 1 2 2 1 2 2 label 1 0 1 1\n"), expected);
  EXPECT_EQ(points("3 2 2 0 weights 1 1 1 1\n"), expected);
  options.format = "mis-lines";
  EXPECT_EQ(points("1 2 2 3\n"), expected);
}

TEST_F(Lines, StreamGivesTheRecordsOfAFileAsTheyArrive) {
  const auto fifo = folder / "fifo";
  ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
  LineStream stream(fifo);
  EXPECT_FALSE(stream.next(5ms));
  const int writer = open(fifo.c_str(), O_WRONLY);
  const auto send = [&](std::string_view text) {
    ASSERT_EQ(::write(writer, text.data(), text.size()), text.size());
  };
  send("\xEF\xBB\xBFTitle\n\n0 1 2 3\r\n4 5");
  const Record first = stream.next(1s).value_or(Record{});
  EXPECT_EQ(first.bytes, "0 1 2 3\r\n");
  EXPECT_EQ(first.position, 3);
  EXPECT_FALSE(stream.next(5ms));
  EXPECT_FALSE(stream.ended());
  send(" 6 7");
  close(writer);
  const Record last = stream.next(1s).value_or(Record{});
  EXPECT_EQ(last.bytes, "4 5 6 7\n");
  EXPECT_TRUE(stream.ended());
  EXPECT_EQ(line_format(first.bytes, {})->decode(last).points, PointSet({4, 5, 6, 7}, 2));
}

using Csv = FilesTest;

TEST_F(Csv, SpellingsAgree) {
  const std::vector expected{PointSet({0.5, 1, 2, 3}, 2), PointSet({4, 5}, 2)};
  for (const char* table :
       {"instance,x,y\na,0.5,1\na,2,3\nb,4,5\n",
        "\xEF\xBB\xBFMy points\r\n\r\nY;X (km);Instance ID\r\n1;0,5;a\r\n;;\r\n3;2;a\r\n5;4;b",
        "id\tinstance\tx\ty\n1\t7\t0.5\t1\n2\t7\t2\t3\n1\t8\t4\t5\n",
        "\"name\",\"x\",\"y\",note\n\"a, b\",\"0.5\",1,\"c,d\"\n\"a, b\", 2, 3,\nb,4,5,e\n",
        "instance  x1 x2\n0 0.5  1\n0 2 3\n1 4 5\n"}) {
    const Dataset data = read({put("in.csv", table)}, 3);
    EXPECT_EQ(data.points, expected) << table;
    write(data, {data.records.at(1)});
  }
  EXPECT_EQ(points("instance,x,y,z,weight\na,0,1,2,1\na,3,4,5,3\n"),
            PointSet({0, 1, 2, 3, 4, 5}, 3, {1, 3}));
  EXPECT_EQ(turned(put("in.csv", "y;x;instance\n2;1,5;a\n")).bytes, "1,5;-1,5;a\n");
}

TEST_F(Csv, FaultsNameTheirLineAndCause) {
  expect_refusals(
      "in.csv",
      {{"instance,x,y\na,0,1\nb,0,1\na,2,3\n", "in.csv:4: the instance 'a' came before"},
       {"instance,x,y\na,0,1\nb,0,1\n\nb,,3\n", "in.csv:5: expected a finite number"},
       {"instance,x,y\na,0,1\na,2", "in.csv:3: the row has 2 cells"},
       {"instance;x;y\na;0,5;1.000\n", "in.csv:2: expected a finite number with a decimal comma"},
       {"instance,x,y\na,0,1\nTotal,0,1\n", "in.csv:3: the row 'Total' seems to be a summary"},
       {"x,y\n0,1\n", "in.csv:1: the table needs a column 'instance'"},
       {"0,0.5,1,2\n", "in.csv:1: a table needs a header"},
       {"instance,x,y\n", "the table has no rows"},
       {"instance,x,y,demand\na,0,0,0\na,1,1,2\n", "demands need a 'capacity'"}});
}

using Generate = FilesTest;

TEST_F(Generate, AnInstanceDependsOnSeedAndIndexAlone) {
  GenerateOptions wanted;
  wanted.count = 5;
  generate(wanted, folder / "few.txt");
  wanted.count = 1000;
  generate(wanted, folder / "many.npy");
  const Dataset many = read({folder / "many.npy"});
  ASSERT_EQ(many.points.size(), 1000);
  EXPECT_TRUE(
      std::ranges::equal(read({folder / "few.txt"}).points, std::span(many.points).first(5)));
  wanted.dimension = 3;
  const PointSet spatial(io::random_instance(wanted, 7).coordinates, 3);
  EXPECT_NEAR(spatial.spread(), many.points[7].spread(), 1e-12);
  wanted.dimension = 2;
  wanted.seed = 1;
  EXPECT_NE(io::random_instance(wanted, 0).coordinates, values_of(many.points[0].coordinates()));
}

TEST(RandomInstances, HaveTheStatedMeans) {
  GenerateOptions wanted;
  wanted.count = 128;
  wanted.min_points = wanted.max_points = 20'000;
  const auto centre = [&](const char* distribution, std::uint64_t index) {
    wanted.distribution = distribution;
    return PointSet(io::random_instance(wanted, index).coordinates, 2).centroid()[0];
  };
  EXPECT_NEAR(centre("half-normal", 2), 5, 0.1);
  EXPECT_NEAR(centre("half-normal", 3), 0.798, 0.02);
  EXPECT_NEAR(centre("normal", 3), 5, 0.15);
  wanted.problem = "mis";
  wanted.min_points = wanted.max_points = 1000;
  EXPECT_NEAR(io::random_instance(wanted, 0).edges.size(), 0.15 * 499'500, 1000);
  wanted.edge_probability = 1;
  EXPECT_EQ(io::random_instance(wanted, 0).edges.size(), 499'500);
  wanted.model = "barabasi-albert";
  EXPECT_EQ(io::random_instance(wanted, 0).edges.size(), 4 * 996);
}

TEST_F(Generate, SpatialLinesTellTheirDimension) {
  GenerateOptions wanted;
  wanted.count = 3;
  wanted.dimension = 3;
  generate(wanted, folder / "in.txt");
  generate(wanted, folder / "in.npy");
  const Dataset data = read({folder / "in.txt"});
  EXPECT_EQ(data.points, read({folder / "in.npy"}).points);
  EXPECT_EQ(read({write(data, {data.records[2]})}).points.at(0), data.points[2]);

  const auto mixed = put("mixed.txt", "1 2 3 4 5 6 # dimension 3\n1 2 3 4 5 6\n");
  expect_refusal({mixed}, "mixed.txt:2: only some lines");
  expect_refusal({folder / "in.txt", put("plane.txt", "1 2 3 4 5 6\n")}, "# dimension");
  options.dimension = 3;
  EXPECT_EQ(read({mixed}).points, std::vector(2, PointSet({1, 2, 3, 4, 5, 6}, 3)));
}

TEST_F(Lines, BareEdgesAreNotTakenForPoints) {
  const std::string path = "0 1 1 2 2 3 3 4 4 5 5 6 6 7 7 8 8 9 9 10";
  expect_refusal({put("in", path + "\n")}, "in:1: the numbers look like the edges");
  for (const char* last_point : {" 0 5\n", " 9 9\n", " 9 50\n", " 9 0.5\n"}) {
    EXPECT_EQ(points(path + last_point).size(), 11) << last_point;
  }
  options.format = "tsp-lines";
  EXPECT_EQ(points(path + "\n").size(), 10);
  options.format = "mis-lines";
  EXPECT_EQ(points(path + "\n").size(), 11);
}

TEST_F(Generate, EveryProblemCanBeReadBack) {
  GenerateOptions wanted;
  wanted.count = 3;
  wanted.min_points = wanted.max_points = 20;
  wanted.distribution = "clustered";
  for (const auto& [problem, name, size] : {std::tuple{"tsp", "a.npz", 20},
                                            {"cvrp", "b.txt", 21},
                                            {"cvrp", "c.npz", 21},
                                            {"mis", "d.txt", 20}}) {
    wanted.problem = problem;
    generate(wanted, folder / name);
    EXPECT_EQ(read({folder / name}).points.at(2).size(), size) << name;
  }
  EXPECT_EQ(values_of(read({folder / "b.txt"}).points[0].masses()),
            values_of(read({folder / "c.npz"}).points[0].masses()));
  expect_failure([&] { generate(wanted, folder / "e.npy"); }, "write .txt");
  wanted.min_points = 21;
  expect_failure([&] { generate(wanted, folder / "e.txt"); }, "the smaller number first");
}

}  // namespace
}  // namespace wcoreset::test
