/** Receives the logs of remote workers, and shows logs. Start at {@code ServerLogs}. */
@NullMarked
package dev.penstock.server.internal.logs;

import org.jspecify.annotations.NullMarked;
