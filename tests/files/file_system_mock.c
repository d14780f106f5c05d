// Preloaded into wcoreset to imitate a file system without hard links, flock or RENAME_EXCHANGE
// (MOCK_LIMITED), and a crash or stop before the n-th rename or removal (MOCK_CRASH_AT,
// MOCK_STOP_AT).
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#define CALL_NEXT(name, ...) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))(__VA_ARGS__)

static int is_unsupported(int code) {
  if (!getenv("MOCK_LIMITED")) return 0;
  errno = code;
  return 1;
}

static void count_operation(void) {
  static int operation_count;
  const char* crash_index = getenv("MOCK_CRASH_AT");
  const char* stop_index = getenv("MOCK_STOP_AT");
  if (crash_index && operation_count == atoi(crash_index)) raise(SIGKILL);
  if (stop_index && operation_count == atoi(stop_index)) raise(SIGSTOP);
  ++operation_count;
}

int link(const char* source, const char* destination) {
  return is_unsupported(EPERM) ? -1 : CALL_NEXT(link, source, destination);
}

int flock(int descriptor, int operation) {
  return is_unsupported(ENOSYS) ? -1 : CALL_NEXT(flock, descriptor, operation);
}

int renameat2(int source_directory, const char* source, int directory, const char* destination,
              unsigned flags) {
  count_operation();
  if (is_unsupported(EINVAL)) return -1;
  return CALL_NEXT(renameat2, source_directory, source, directory, destination, flags);
}

int rename(const char* source, const char* destination) {
  count_operation();
  return CALL_NEXT(rename, source, destination);
}

int remove(const char* path) {
  count_operation();
  return CALL_NEXT(remove, path);
}
