package dev.penstock.runtime.internal.logs;

import java.util.Optional;

/** The logs that a server keeps. A store that is reached over HTTP also implements this. */
public interface RemoteLogs {
  /** A server's answer to bytes that it was sent: where its copy of the log now ends. */
  record LogReceipt(long end) {}

  /**
   * Sends at most {@link LogPage#MAX_BYTES} of a log. It is safe to repeat, and gives up quickly.
   *
   * @param last whether these bytes close the log
   */
  LogReceipt appendLog(String runId, int attempt, long offset, byte[] bytes, boolean last);

  /** Reads as {@link AttemptLog#read} does. Empty if the server has no log of that attempt. */
  Optional<LogPage> readLog(String runId, int attempt, long offset);

  /** A server's answer to a reader. */
  record LogReply(Optional<LogPage> page) {}
}
