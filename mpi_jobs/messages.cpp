#include "messages.hpp"

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/array.hpp>
#include <boost/serialization/shared_ptr.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <sstream>

namespace wcoreset::mpi {

constexpr unsigned bare = boost::archive::no_header | boost::archive::no_codecvt;

template <class Message>
std::string pack(const Message& message) {
  std::ostringstream bytes;
  boost::archive::binary_oarchive(bytes, bare) << message;
  return std::move(bytes).str();
}

template <class Message>
Message unpack(const std::string& bytes) {
  std::istringstream stream(bytes);
  Message message;
  boost::archive::binary_iarchive(stream, bare) >> message;
  return message;
}

template std::string pack(const Proposal&);
template std::string pack(const std::vector<Record>&);
template std::string pack(const std::vector<Assignment>&);
template Proposal unpack(const std::string&);
template std::vector<Record> unpack(const std::string&);
template std::vector<Assignment> unpack(const std::string&);

}  // namespace wcoreset::mpi
