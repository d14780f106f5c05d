wcoreset_add_module(core
  SOURCES cancellation.cpp motion.cpp parallel.cpp point_set.cpp thread_pool.cpp
  PRIVATE fmt::fmt Threads::Threads)
# See the end of thread_pool.cpp.
target_link_options(wcoreset_core INTERFACE LINKER:--wrap=__cxa_thread_atexit)
