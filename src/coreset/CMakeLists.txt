wcoreset_add_module(coreset
  SOURCES baselines.cpp centres.cpp nearest_center.cpp reducer.cpp search.cpp selector.cpp signature_index.cpp
          signature_table.cpp stand_ins.cpp streamer.cpp team.cpp tree.cpp
  PUBLIC wcoreset::metric
  PRIVATE hwy::hwy)
