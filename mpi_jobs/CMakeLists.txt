set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Boost 1.74 REQUIRED COMPONENTS mpi serialization)

wcoreset_add_module(mpi_jobs
  SOURCES cancellation_relay.cpp channel.cpp launch.cpp messages.cpp mpi_team.cpp
          slurm_task.cpp
  PUBLIC wcoreset::coreset
  PRIVATE Boost::mpi Boost::serialization MPI::MPI_CXX)
target_include_directories(wcoreset_mpi_jobs INTERFACE ${PROJECT_SOURCE_DIR})
