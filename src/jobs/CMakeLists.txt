wcoreset_add_module(jobs
  SOURCES added_inputs.cpp align.cpp aligner.cpp bare_labels.cpp batches.cpp build.cpp
          checkpoints.cpp distance_checker.cpp distances.cpp feed.cpp in_memory.cpp input_watch.cpp
          inspect.cpp instance_identity.cpp items.cpp kernel.cpp partition.cpp recovery.cpp
          result_writer.cpp selecting.cpp share.cpp sidecars.cpp solve_cache.cpp stored_input.cpp
          stream.cpp stream_result.cpp stream_resume.cpp stream_state.cpp subset.cpp verify.cpp
  PUBLIC wcoreset::geometry wcoreset::io wcoreset::results
  PRIVATE fmt::fmt ${XXHASH_LIBRARY})
