#include <bit>
#include <cmath>

#include "io/files_test.hpp"
#include "io/numpy_array.hpp"
#include "io/zip_archive.hpp"

namespace wcoreset::test {
namespace {

using namespace std::string_literals;

std::string npy(const char* descr, const std::string& shape, const std::string& data,
                const char* fortran = "False") {
  const std::string header =
      "{'descr': '"s + descr + "', 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

template <class Number>
std::string raw(std::initializer_list<Number> values, bool big_endian = false) {
  std::string bytes;
  for (const Number value : values) {
    auto element = std::bit_cast<std::array<char, sizeof(Number)>>(value);
    if (big_endian) std::ranges::reverse(element);
    bytes.append(element.data(), element.size());
  }
  return bytes;
}

using Npy = FilesTest;

TEST_F(Npy, ElementTypesAgreeAndAreKept) {
  for (const auto& [descr, data] : {std::pair{"<f4", raw<float>({1, 2, 3, -4})},
                                    {">f8", raw<double>({1, 2, 3, -4}, true)},
                                    {"<i2", raw<std::int16_t>({1, 2, 3, -4})}}) {
    const Dataset rows = read({put("in", npy(descr, "(3, 2, 2)", repeated(data, 3)))}, 2);
    EXPECT_EQ(rows.points, std::vector(3, PointSet({1, 2, 3, -4}, 2))) << descr;
    EXPECT_EQ(rows.records[2].bytes, data);
    write(rows, {rows.records[0], rows.records[2]});
  }
  expect_failure([&] { return turned(folder / "in"); }, "save it as floats");
  EXPECT_EQ(turned(put("in", npy(">f4", "(1, 1, 2)", raw<float>({1, 2}, true)))).bytes,
            raw<float>({-1.5, 1}, true));
}

TEST_F(Npy, TwoAxesAreOneInstanceOrFlatRows) {
  const std::string data = raw<double>({1, 2, 3, 4});
  EXPECT_EQ(points(npy("<f8", "(2, 2)", data)), PointSet({1, 2, 3, 4}, 2));
  EXPECT_EQ(turned(folder / "in").bytes, npy("<f8", "(2, 2)", raw<double>({-1.5, 1, -3.5, 3})));
  expect_refusal({put("in", npy("<f8", "(1, 4)", data))}, "give --dimension");
  options.dimension = 2;
  EXPECT_EQ(points(npy("<f8", "(1, 4)", data)), PointSet({1, 2, 3, 4}, 2));
}

TEST_F(Npy, Python2WroteLongLengths) {
  EXPECT_EQ(points(npy("<f4", "(1L, 2L, 2L)", raw<float>({1, 2, 3, 4}))),
            PointSet({1, 2, 3, 4}, 2));
}

TEST_F(Npy, HalvesAreReadExactlyButNotMoved) {
  EXPECT_EQ(points(npy(">f2", "(1, 2, 2)", raw<std::uint16_t>({1, 0x400, 0xbe00, 0x7bff}, true))),
            PointSet({0x1p-24, 0x1p-14, -1.5, 65504}, 2));
  expect_failure([&] { return turned(folder / "in"); }, "32 or 64 bits");
}

TEST_F(Npy, FortranOrderIsReadUpToItsLimit) {
  const std::string data = raw<float>({1, 7, 3, 9, 5, 11, 2, 8, 4, 10, 6, 12});
  EXPECT_EQ(read({put("in", npy("<f4", "(2, 3, 2)", data, "True"))}, 2).points,
            (std::vector{PointSet({1, 2, 3, 4, 5, 6}, 2), PointSet({7, 8, 9, 10, 11, 12}, 2)}));

  EXPECT_EQ(points(npy("<f4", "(3, 2)", raw<float>({1, 3, 5, 2, 4, 6}), "True")),
            PointSet({1, 2, 3, 4, 5, 6}, 2));
  EXPECT_EQ(turned(folder / "in").bytes,
            npy("<f4", "(3, 2)", raw<float>({-1.5, -3.5, -5.5, 1, 3, 5}), "True"));

  const std::string header = npy("<f8", "(1000000, 100, 2)", "", "True");
  std::filesystem::resize_file(put("in", header), header.size() + 1'600'000'000);
  expect_refusal({folder / "in"}, "ascontiguousarray");
}

TEST_F(Npy, FaultsAndHostileHeadersNameTheirCause) {
  const std::string two = raw<float>({1, 2});
  expect_refusals("in",
                  {{npy("<f4", "(9000000000, 100, 2)", two), "in: the array is cut off"},
                   {npy("<f4", "(1, 9000000000, 9000000000)", two), "above the limit"},
                   {npy("<f4", "(1, 1, 2)", two + two), "followed by other data"},
                   {npy("<f4", "(0, 5, 2)", ""), "the array is empty"},
                   {npy("<f4", "(9000000000, 0, 2)", ""), "the array is empty"},
                   {npy("<f4", "(2, 1, 2)", two + raw<float>({1, NAN})),
                    "in[1]: point 1 has the coordinate nan"},
                   {replaced(npy("<f4", "(1, 1, 2)", two), "PY\1", "PY\4"), "version 4"},
                   {npy("<f2", "(1, 1, 2)", raw<std::uint16_t>({0, 0xfc00})), "coordinate -inf"},
                   {npy("<f2", "(1, 1, 2)", raw<std::uint16_t>({0, 0x7e00})), "coordinate nan"},
                   {npy("|O", "(1,)", two), "Python objects"},
                   {npy("<f4", "(1, 4, 4)", repeated(two, 8)), "seems to hold matrices"},
                   {"\x93NUMPY\2\0\xff\xff\xff\xff"s, "claims 4294967295 bytes"}});
}

class Npz : public FilesTest {
 protected:
  std::filesystem::path zip(const std::vector<io::ZipEntry>& entries) {
    io::write_zip(folder / "in.npz", entries);
    return folder / "in.npz";
  }
};

TEST_F(Npz, MembersAreSlicedAlike) {
  for (const bool compressed : {false, true}) {
    const auto path = zip(
        {{"locs.npy", compressed, npy("<f4", "(2, 2, 2)", raw<float>({9, 9, 8, 8, 1, 2, 3, 4}))},
         {"cost.npy", false, npy("<i8", "(2,)", raw<std::int64_t>({5, 6}))},
         {"depot.npy", compressed, npy("<f8", "(2, 2)", raw<double>({7, 6, 0, 0}))},
         {"demand.npy", compressed, npy("|u1", "(2, 2)", "\1\1\3\x09")},
         {"capacity.npy", compressed, npy("<f4", "(2,)", raw<float>({8, 8}))}});
    const Dataset data = read({path}, 2);
    EXPECT_EQ(data.points.at(1), PointSet({0, 0, 1, 2, 3, 4}, 2, {1.5, 0.5, 1.5}));
    EXPECT_EQ(read({write(data, {data.records[1]})}).format().layout(), data.format().layout());
    EXPECT_EQ(turned(path).bytes, raw<float>({-8.5, 9, -7.5, 8}) + raw<std::int64_t>({5}) +
                                      raw<double>({-5.5, 7}) + "\1\1" + raw<float>({8}));
    std::string again;
    data.sources[0]->scan(0, 1, [&](Record&& record) { again = record.bytes; });
    EXPECT_EQ(again, data.records[0].bytes);
  }
}

TEST_F(Npz, DemandsMayBeDividedAlready) {
  const auto path =
      zip({{"locs.npy", false, npy("<f4", "(1, 3, 2)", raw<float>({0, 0, 1, 2, 3, 4}))},
           {"demand.npy", false, npy("<f4", "(1, 2)", raw<float>({0.25, 0.75}))},
           {"capacity.npy", false, npy("<f4", "(1, 1)", raw<float>({40}))}});
  EXPECT_EQ(read({path}).points.at(0), PointSet({0, 0, 1, 2, 3, 4}, 2, {1, 0.5, 1.5}));
}

TEST_F(Npz, FaultsAndBombsNameTheirCause) {
  const io::ZipEntry locs{"locs.npy", false, npy("<f4", "(1, 1, 2)", raw<float>({1, 2}))};
  expect_refusal({zip({locs, {"b.npy", false, npy("|u1", "(2,)", "ab")}})}, "'b' has 2 rows");
  expect_refusal({zip({locs, {"../b.npy", false, locs.bytes}})}, "no .npz file");
  expect_refusal({zip({{"archive/data.pkl", false, "."}})}, "torch");
  expect_refusal({zip({{"locs.npy", true,
                        npy("<f4", "(50000, 100, 2)", repeated(std::string(800, '\0'), 50'000))}})},
                 "expands more than 250 times");
  const std::string whole = io::read_instance_file(zip({locs}));
  expect_refusals("in.npz",
                  {{whole.substr(0, whole.size() - 30), "cut off"},
                   {replaced(whole, raw<float>({1, 2}), raw<float>({1, 3})), "CRC error"}});
}

using Pickle = FilesTest;

std::string real(double value) { return 'G' + raw<double>({value}, true); }
std::string text(const std::string& value) {
  return "\x8c"s + static_cast<char>(value.size()) + value;
}

TEST_F(Pickle, SharedItemsSurviveTheirBatch) {
  // The first instance is remembered as 1, and recalled after a batch of others.
  const std::string instance = "]\x94(]\x94(" + real(1.5) + "K\2ee";
  const Dataset data = read(
      {put("in", "\x80\4]\x94(" + instance + "e(" + repeated("](](K\7K\7ee", 3) + "eh\1a.")}, 3);
  ASSERT_EQ(data.points.size(), 5);
  EXPECT_EQ(data.points[4], PointSet({1.5, 2}, 2));
  EXPECT_EQ(data.points[3], PointSet({7, 7}, 2));
  EXPECT_EQ(read({write(data, {turned(folder / "in")})}).points.at(0), PointSet({-1.5, 1.5}, 2));
}

TEST_F(Pickle, TuplesAreCvrp) {
  const std::string rest =
      "](](K\1K\2e](K\3K\4ee](K\3K\x09"
      "e" +
      real(8) + "ta.";
  for (const std::string& depot : {"](K\0K\0e"s, "]](K\0K\0ea"s}) {
    EXPECT_EQ(points("\x80\2]("s.append(depot).append(rest)),
              PointSet({0, 0, 1, 2, 3, 4}, 2, {1.5, 0.5, 1.5}));
  }
}

TEST_F(Pickle, AGridSizeDividesTheCoordinates) {
  const PointSet expected({0.5, 1, 1.5, 2}, 2, {0.25, 1});
  EXPECT_EQ(points("\x80\2](](K\1K\2e](](K\3K\4ee](K\2eK\x08NNK\2ta."), expected);
  const Dataset data = read({folder / "in"});
  EXPECT_EQ(data.format().decode(turned(folder / "in")).points,
            PointSet({-0.5, 0.5, -1.5, 1.5}, 2, {0.25, 1}));
}

// GOSTnets 76: a gpickle is a plain pickle, whatever networkx wrote it.
TEST_F(Pickle, GraphsNeedNoNetworkx) {
  const auto graph = [](const std::string& prefix, const std::string& a, const std::string& b) {
    return "\x80\2"
           "cnetworkx.classes.graph\nGraph\n)\x81q\0}("s +
           text("view") + "h\0"s + text(prefix + "node") + "}(" + a + "}" + b + "}K\x09}u" +
           text(prefix + "adj") + "}(" + a + "}" + b + "}s" + b + "}" + a + "}sK\x09}uub.";
  };
  const PointSet expected = points("p edge 3 1\ne 1 2\n");
  EXPECT_EQ(points(graph("_", "K\0"s, "K\1")), expected);
  EXPECT_EQ(points(graph("", text("a"), "K\1K\2\x86")), expected);
}

TEST_F(Pickle, HostileOnesAreRefusedUnrun) {
  std::string doubling = "\x80\4]](K\1K\2e\x94";
  for (char level = 0; level < 12; ++level)
    doubling += "0](" + repeated("h"s + level, 50) + "e\x94";
  const std::string marker = (folder / "ran").string();
  expect_refusals("in", {{"\x80\2]cos\nmkdir\n" + text(marker) + "\x85Ra.", "refers to 'os.mkdir'"},
                         {"\x80\2]" + repeated("(", 5'000'000) + ".", "nested more than 1000 deep"},
                         {"\x80\2" + repeated("]", 500'000) + repeated("a", 499'999) + ".",
                          "nested more than 16 deep"},
                         {"\x80\2" + repeated("]", 6'000'000) + ".", "needs more than 384 MiB"},
                         {"\x80\2]q\0h\0a."s, "nested"},
                         {doubling + "a.", "expands"},
                         {"\x80\4]\x8e\0\0\0\0\0\0\0\x7f"s, "claims a string"},
                         {"\x80\4]r\xff\xff\xff\x7f.", "damaged"},
                         {"\x80\4]](K\1", "cut off"},
                         {"\x80\4].", "the list is empty"},
                         {"\x80\4}.", "neither a list"},
                         {"\x80\4]].\x80\4].", "more data follows"},
                         {"\x80\4](](K\1K\2ee.", "not a list of points"},
                         {"\x80\4]](](K\1K\2e](K\1eea.", "point 2 has 1 coordinates"}});
  EXPECT_FALSE(std::filesystem::exists(marker));
}

}  // namespace
}  // namespace wcoreset::test
