const CHECK_EVERY_MS = 250;

/**
 * A parent that is killed outright passes on no signal, so this process sends itself one.
 * @param {number} parent
 */
export function stopWithParent(parent) {
  const timer = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(timer);
    process.kill(process.pid, 'SIGTERM');
  }, CHECK_EVERY_MS).unref();
}
